// The game's handlers, and the log that stands in where it has none.
/* eslint no-console: "off" */

/** @import {Events} from "./index.js" */

const MAX_REMEMBERED = 1000;

/** @param {Function} handler @param {unknown} news @param {string} subject */
export function callSafely(handler, news, subject) {
    /** @param {unknown} error */
    const blame = (error) => console.error(`npcd: a handler of ${subject} failed:`, error);
    try {
        const result = handler(news);
        if (result instanceof Promise) result.catch(blame);
    } catch (error) {
        blame(error);
    }
}

export class Handlers {
    /** @type {Map<string, Function[]>} */ #byType = new Map();
    /** @type {Set<string>} */ #logged = new Set();

    /** Lists are replaced, not changed, since a handler may add or drop one. */
    add(/** @type {string} */ type, /** @type {Function} */ handler) {
        this.#byType.set(type, [...this.#of(type), handler]);
        return () => void this.#byType.set(type, this.#of(type).filter((other) => other !== handler));
    }

    /** @param {Events[keyof Events]} event */
    call(event) {
        const handlers = this.#of(event.type);
        for (const handler of handlers) callSafely(handler, event, event.type);
        if (handlers.length === 0) this.#log(event);
    }

    /** @param {string} type */
    #of(type) {
        return this.#byType.get(type) ?? [];
    }

    /** @param {Events[keyof Events]} event */
    #log(event) {
        if (event.type === "status" && !event.connected)
            console.warn("npcd is away:", JSON.stringify(event.detail));
        if (event.type !== "problem") return;
        const text = JSON.stringify(event);
        if (this.#logged.has(text)) return;
        if (this.#logged.size >= MAX_REMEMBERED) this.#logged.clear();
        this.#logged.add(text);
        console.warn("npcd:", text);
    }
}
