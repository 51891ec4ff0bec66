// The world's time, as the client estimates it from what it hears.

/** @import {Fields} from "./values.js" */

/**
 * The world as the daemon described it, at some moment between two of the game's.
 * @typedef {{world: Fields, asked: number, answered: number}} Reading
 */

export class Clock {
    #time = 0; // the world's, in seconds
    #at = 0; // the game's at that moment, in milliseconds
    #isRunning = false;

    now() {
        return this.#timeAt(performance.now());
    }

    /**
     * A reply or an event may have been long on its way, so it can only put the clock forward.
     * @param {number} time @param {number} at
     */
    hear(time, at) {
        if (time > this.#timeAt(at)) [this.#time, this.#at] = [time, at];
    }

    /**
     * Keeps the estimate if the reading allows it, so that a slow reply makes nobody jump.
     * @param {Reading} reading
     */
    set({world, asked, answered}) {
        const estimate = this.#timeAt(answered);
        this.#isRunning = world.clock === "realtime";
        const latest = world.time + (this.#isRunning ? (answered - asked) / 1000 : 0);
        this.#time = Math.min(Math.max(estimate, world.time), latest);
        this.#at = answered;
    }

    /** @param {number} at */
    #timeAt(at) {
        return this.#time + (this.#isRunning ? (at - this.#at) / 1000 : 0);
    }
}
