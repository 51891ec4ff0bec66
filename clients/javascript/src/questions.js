// What the client asks of the daemon: the game's queries, and what it needs itself to play paths back.

import {callSafely} from "./handlers.js";
import {Refusal} from "./link.js";
import {toJson} from "./values.js";

/** @import {Question} from "./batch.js" */
/** @import {Answer, Events, Query} from "./index.js" */
/** @import {Paths} from "./paths.js" */

const MAX_QUERIES = 1000;
const CLOCK_INTERVAL_MS = 1000;

export class Questions {
    /** @type {Question[]} */ queries = [];
    #nextReading = 0;
    #paths;
    #defer;
    #announce;

    /**
     * @param {Paths} paths
     * @param {(task: () => void) => void} defer until the next flush
     * @param {(event: Events["problem"]) => void} announce
     */
    constructor(paths, defer, announce) {
        this.#paths = paths;
        this.#defer = defer;
        this.#announce = announce;
    }

    /** @param {Query} query @param {(answer: Answer) => unknown} handler */
    ask({paths = [], rays = []}, handler) {
        /** @param {string} code @param {string} detail */
        const refuse = (code, detail) => {
            /** @type {Events["problem"]} */
            const problem = {type: "problem", code, detail};
            this.#announce(problem);
            callSafely(handler, {paths: [], rays: [], problem}, "a query");
        };
        /** @type {Question["settle"]} */
        const settle = (reply) => reply instanceof Refusal ? refuse(reply.code, reply.message)
            : callSafely(handler, {paths: reply.paths, rays: reply.rays}, "a query");
        if (this.queries.length >= MAX_QUERIES) {
            this.#defer(() => refuse("too_many_requests", `${MAX_QUERIES} queries are waiting`));
            return;
        }
        try {
            const body = JSON.stringify(toJson("query", {paths, rays}));
            this.queries.push({path: "/queries", body, settle});
        } catch {
            this.#defer(() => refuse("invalid_value", "a query must be finite, and fit JSON"));
        }
    }

    /** @param {boolean} withQueries */
    take(withQueries) {
        /** @type {Question[]} */
        const taken = [];
        // No event says that the clock has been stopped, started or stepped.
        if (this.#paths.last.size > 0 && performance.now() >= this.#nextReading) {
            this.#nextReading = performance.now() + CLOCK_INTERVAL_MS;
            taken.push({path: "", settle: (world, asked, answered) => {
                if (!(world instanceof Refusal)) this.#paths.clock.set({world, asked, answered});
            }});
        }
        return withQueries ? taken.concat(this.queries.splice(0)) : taken;
    }
}
