/** Tasks that run again and again, and outlast any failure of the daemon. */
import {isProblem} from "./api.js";
import {on, state} from "./state.js";

const RETRY_MS = 1000;
const HIDDEN_MS = 5000;

/** However slow the daemon is to answer, a task leaves it alone for so many times as long. */
const REST_FACTOR = 2;
const LONGEST_REST_MS = 5000;

export class Poll {
    #task;
    #everyMs;
    #timer = 0;
    #isWanted = false;
    /** @type {AbortController | null} */
    #running = null;

    /**
     * @param {number} everyMs
     * @param {(signal: AbortSignal) => Promise<number | void>} task may return how long to rest, in ms
     */
    constructor(everyMs, task) {
        this.#everyMs = everyMs;
        this.#task = task;
        this.#timer = setTimeout(() => this.#run());
        on(["link"], () => state.link === "live" && this.hasten());
        on(["at"], () => this.hasten());
        on(["identity"], () => this.restart());
        document.addEventListener("visibilitychange", () => this.hasten());
    }

    /** Runs it as soon as the run under way, if any, has ended. */
    hasten() {
        clearTimeout(this.#timer);
        if (this.#running) this.#isWanted = true;
        else this.#timer = setTimeout(() => this.#run());
    }

    /** Runs it now, and abandons the run under way, whose answer would be stale. */
    restart() {
        this.#running?.abort();
        this.#running = null;
        this.hasten();
    }

    async #run() {
        const controller = (this.#running = new AbortController());
        const began = performance.now();
        let restMs = RETRY_MS;
        this.#isWanted = false;
        try {
            restMs =
                (await this.#task(controller.signal)) ??
                Math.max(this.#everyMs, Math.min(REST_FACTOR * (performance.now() - began), LONGEST_REST_MS));
        } catch (error) {
            // The poll of the world shows what is wrong with the daemon. Anything else is a bug.
            if (!controller.signal.aborted && !isProblem(error)) reportError(error);
        }
        if (controller.signal.aborted) return;
        this.#running = null;
        if (document.hidden) restMs = Math.max(restMs, HIDDEN_MS);
        this.#timer = setTimeout(() => this.#run(), this.#isWanted ? 0 : restMs);
    }
}

/** Whether there is a world to ask about. */
export function isReady() {
    return state.link === "live" && state.world !== null;
}
