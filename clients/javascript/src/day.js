// The hour that the game has set, kept so that a lost world does not begin again at midnight.

/** @import {Entry} from "./batch.js" */
/** @import {Complain} from "./mirror.js" */

export class Day {
    /** @type {number | undefined} */ #wanted;
    /** @type {Entry | undefined} */ #sent;
    /** @type {{hour: number, at: number} | undefined} */ #accepted;
    /** @type {number | undefined} Of a world that is yet to have its hour back. */ #dayLength;
    #complain;

    /** @param {Complain} complain */
    constructor(complain) {
        this.#complain = complain;
    }

    get isDue() {
        return this.#wanted !== undefined || this.#dayLength !== undefined;
    }

    /** @param {unknown} hour */
    set(hour) {
        if (typeof hour === "number" && hour >= 0 && hour <= 24) this.#wanted = hour;
        else this.#complain("invalid_value", "hour must be a number from 0 to 24");
    }

    /** @param {number} dayLength */
    restore(dayLength) {
        this.#dayLength = dayLength;
    }

    /** @returns {Entry[]} */
    take() {
        let hour = this.#wanted;
        if (hour === undefined && this.#accepted && this.#dayLength !== undefined) {
            const seconds = (performance.now() - this.#accepted.at) / 1000;
            hour = (this.#accepted.hour + (this.#dayLength && 24 * seconds / this.#dayLength)) % 24;
        }
        this.#wanted = this.#dayLength = undefined;
        this.#sent = hour === undefined ? undefined : {section: "hour", fields: {hour}};
        return this.#sent ? [this.#sent] : [];
    }

    settle() {
        if (this.#sent && !this.#sent.refused)
            this.#accepted = {hour: this.#sent.fields.hour, at: performance.now()};
        this.#sent = undefined;
    }
}
