// Makes the world, follows its events, and finds its place again after a gap. The stream is read with fetch,
// since Node 18 has no EventSource, and a browser's would need the token in the URL.

import {Refusal} from "./link.js";

/** @import {Reading} from "./clock.js" */
/** @import {Link} from "./link.js" */
/** @import {Fields} from "./values.js" */

/**
 * @typedef {object} Audience
 * @property {(actors: Fields[], reading: Reading, wasLost: boolean) => void} census The point from which
 *     events follow.
 * @property {(event: any) => void} event
 * @property {() => boolean} isFull
 */

const SILENCE_MS = 45_000; // the daemon sends a comment every 15 s

export class Follower {
    #world;
    /** @type {Record<string, string>} */ #filter;
    #audience;
    #hasWorld = false;
    #wasLost = false; // the world was found to be gone since the last census
    #cursor = "";

    /** @param {Link} link @param {import("./index.js").Options} options @param {Audience} audience */
    constructor(link, {up, unitsPerMetre, settings, authority}, audience) {
        this.link = link;
        this.#world = JSON.stringify({up, units_per_metre: unitsPerMetre, settings});
        this.#filter = authority ? {authority} : {};
        this.#audience = audience;
    }

    /** Runs until the link is stopped, and never rejects. */
    async run() {
        while (!this.link.stopped) {
            try {
                if (!this.#hasWorld) await this.#joinWorld();
                if (!this.#cursor) await this.#takeCensus();
                await this.link.open("GET", "/stream", {query: {after: this.#cursor, ...this.#filter}},
                    (response, allow) => this.#follow(response, allow));
            } catch (error) {
                const code = error instanceof Refusal && error.code;
                const isGap = code === "cursor_expired" || (code === "world_not_found" && this.#hasWorld);
                if (code === "cursor_expired") this.#cursor = "";
                if (code === "world_not_found") {
                    this.#wasLost ||= this.#hasWorld;
                    this.#hasWorld = false;
                }
                await (isGap ? this.link.backOff() : this.link.fail(error));
            }
        }
    }

    async #joinWorld() {
        const asked = performance.now();
        const world = await this.link.call("PUT", "", {body: this.#world}).catch((error) => {
            if (error.status !== 403) throw error;
            return this.link.call("GET", ""); // a member takes the world as its owner made it
        });
        this.#cursor = world.actor_count === 0 ? world.cursor : "";
        this.#hasWorld = true;
        if (this.#cursor) this.#postCensus([], {world, asked, answered: performance.now()});
    }

    /** @param {Fields[]} actors @param {Reading} reading */
    #postCensus(actors, reading) {
        this.#audience.census(actors, reading, this.#wasLost);
        this.#wasLost = false;
    }

    async #takeCensus() {
        const query = {fields: "kind,space,authority,state", limit: "10000"};
        const pages = [await this.link.call("GET", "/actors", {query})];
        for (let page; (page = pages[pages.length - 1].next);)
            pages.push(await this.link.call("GET", "/actors", {query: {...query, page}}));
        const asked = performance.now();
        const reading = {world: await this.link.call("GET", ""), asked, answered: performance.now()};
        this.#postCensus(pages.flatMap((page) => [...page.actors]), reading);
        this.#cursor = pages[0].cursor;
    }

    /** @param {Response} response @param {(ms: number) => void} allow */
    async #follow({body}, allow) {
        const reader = body?.getReader();
        const decoder = new TextDecoder();
        let unfinished = "";
        let isError = false;
        this.link.succeed();
        while (reader && !this.link.stopped) {
            allow(SILENCE_MS);
            const {done, value} = await reader.read();
            if (done) break;
            const lines = (unfinished + decoder.decode(value, {stream: true})).split("\n");
            unfinished = lines.pop() ?? "";
            for (const line of lines) {
                isError ||= line.startsWith("event: error");
                if (!line.startsWith("data:")) continue;
                const data = JSON.parse(line.slice(5));
                if (isError) throw new Refusal(data.status, data);
                this.#audience.event(data);
                this.#cursor = data.cursor;
            }
            // The daemon keeps the rest until the game catches up.
            while (this.#audience.isFull() && !this.link.stopped) {
                allow(SILENCE_MS);
                await new Promise((resolve) => setTimeout(resolve, 50));
            }
        }
        throw new Error("the stream of events ended");
    }
}
