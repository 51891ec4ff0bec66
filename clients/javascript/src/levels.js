// The game's levels. They go up apart from the batches, since actors must be kept alive during a bake.

import {Refusal, segment} from "./link.js";

/** @import {Events} from "./index.js" */
/** @import {Link} from "./link.js" */

/**
 * @typedef {object} Upload
 * @property {string} id
 * @property {Blob} file
 * @property {Record<string, string>} options
 * @property {boolean} [ifMissing] The daemon has had it, and may still.
 */

/** @typedef {Events["level" | "problem"] | undefined} Outcome */

const BAKE_TIMEOUT_MS = 3_600_000; // hanging up cancels the bake
const REFUSALS = [400, 403, 404, 409, 413, 422];

export class Levels {
    /** @type {Map<string, Upload>} */ #accepted = new Map();
    /** @type {Map<string, Upload>} */ #waiting = new Map();
    /** @type {string | undefined} */ #underWay;
    #onOutcome;

    /** @param {Link} link @param {(upload: Upload, outcome: Outcome) => void} onOutcome */
    constructor(link, onOutcome) {
        this.link = link;
        this.#onOutcome = onOutcome;
    }

    get arePending() {
        return this.#waiting.size > 0 || this.#underWay !== undefined;
    }

    /** @param {unknown} id */
    isPending(id) {
        return typeof id === "string" && (this.#waiting.has(id) || id === this.#underWay);
    }

    /** @param {Upload} upload */
    add(upload) {
        this.#waiting.set(upload.id, upload);
    }

    restoreAll() {
        this.#waiting = new Map([...this.#accepted, ...this.#waiting]);
    }

    sendNext() {
        const [upload] = this.#waiting.values();
        if (!upload || this.#underWay !== undefined) return;
        this.#underWay = upload.id;
        this.#waiting.delete(upload.id);
        this.#upload(upload).then((outcome) => this.#onOutcome(upload, outcome));
    }

    /** @param {Upload} upload @param {Outcome} outcome */
    settle(upload, outcome) {
        const {id} = upload;
        const earlier = this.#accepted.get(id);
        this.#underWay = undefined;
        if (outcome?.type !== "problem") {
            this.#accepted.set(id, {...upload, ifMissing: true});
        } else if (earlier && !upload.ifMissing && !this.#waiting.has(id)) {
            // The one that it was to replace may have been lost meanwhile.
            this.#waiting.set(id, earlier);
        }
    }

    /** @param {Upload} upload @returns {Promise<Outcome>} */
    async #upload({id, file, options, ifMissing}) {
        const path = `/levels/${segment(id)}`;
        if (ifMissing && !(await this.link.insist("GET", path, REFUSALS) instanceof Refusal))
            return undefined;
        const reply = await this.link.insist("PUT", path, REFUSALS,
            {query: options, body: file, timeoutMs: BAKE_TIMEOUT_MS});
        if (reply instanceof Refusal) return {type: "problem", code: reply.code, detail: reply.message, id};
        return reply && {type: "level", id, triangles: reply.triangles, polygons: reply.polygons,
            bounds: reply.bounds};
    }
}
