// Sends batches, one request at a time, until each is applied or refused.

import {encodeMoves, encodeUpdate, locate} from "./batch.js";
import {Refusal} from "./link.js";

/** @import {Batch, Entry, Move} from "./batch.js" */
/** @import {Link} from "./link.js" */

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_ENTRIES = 10_000;

// An actor without one of these would be another actor, or elsewhere.
const ESSENTIAL = ["id", "kind", "template", "position", "space"];

// Node 18 has no global crypto, and a game may have seeded Math.random: hence the clock as well.
const RUN = [Date.now(), performance.now(), Math.random(), Math.random()]
    .map((number) => number.toString(36)).join("-");
let keys = 0;

export class Sender {
    /** @param {Link} link */
    constructor(link) {
        this.link = link;
    }

    /** Never rejects. @param {Batch} batch */
    async send(batch) {
        for (const moves of batch.moves) await this.#sendMoves(batch, moves);
        for (const entries of batch.updates) await this.#sendUpdate(batch, entries);
    }

    /** @param {Batch} batch @param {Move[]} moves */
    async #sendMoves(batch, moves) {
        const refusal = moves.length > 0 && await this.#deliver(batch, "/moves", encodeMoves(moves));
        if (!refusal) return;
        if (moves.length === 1) this.link.listener.complain(refusal.code, refusal.message, moves[0].id);
        else for (const half of halves(moves)) await this.#sendMoves(batch, half);
    }

    /** @param {Batch} batch @param {Entry[]} entries @returns {Promise<void>} */
    async #sendUpdate(batch, entries) {
        if (entries.length > MAX_ENTRIES) return this.#sendHalves(batch, entries);
        while (entries.length > 0) {
            const refusal = await this.#deliver(batch, "/updates", encodeUpdate(entries));
            if (!refusal) return;
            const [located, name] = locate(entries, refusal.pointer);
            if (!located && entries.length > 1) return this.#sendHalves(batch, entries);
            const entry = located ?? entries[0];
            this.link.listener.complain(refusal.code, refusal.message, entry.id);
            const isOptional = Object.hasOwn(entry.fields, name) && !ESSENTIAL.includes(name);
            if (entry.section === "reports" || !isOptional) {
                entry.refused = true;
                entry.fault = name;
                entries = entries.filter((other) => !other.refused);
                continue;
            }
            // A misspelt name is likely to be in every entry, and would take a round trip for each.
            for (const other of refusal.code === "unknown_field" ? entries : [entry])
                if (other.section === entry.section) delete other.fields[name];
        }
    }

    /** @param {Batch} batch @param {Entry[]} entries */
    async #sendHalves(batch, entries) {
        for (const half of halves(entries)) await this.#sendUpdate(batch, half);
    }

    /**
     * Repeats the same bytes under one key. Returns a refusal only if the body is at fault.
     * @param {Batch} batch
     * @param {string} path
     * @param {Uint8Array<ArrayBuffer>} body
     */
    async #deliver(batch, path, body) {
        if (body.length > MAX_BYTES) return new Refusal(413, {code: "too_large", detail: "it is over 4 MiB"});
        const key = `${RUN}-${keys++}`;
        const query = {limit: "1"}; // events come by the stream
        while (!this.link.stopped) {
            try {
                const reply = await this.link.call("POST", path, query, body, key);
                for (const id of reply.unknown) batch.unknown.add(id);
                for (const id of reply.denied) batch.denied.add(id);
                this.link.succeed();
                break;
            } catch (error) {
                const refusal = error instanceof Refusal ? error : undefined;
                const isForOwner = refusal?.pointer === "/templates";
                if (refusal && ([400, 413, 422].includes(refusal.status) || isForOwner)) {
                    this.link.succeed();
                    return refusal;
                }
                // A lost world is being made again by the follower.
                await (refusal?.code === "world_not_found" ? this.link.backOff() : this.link.fail(error));
            }
        }
        return undefined;
    }
}

/** @template Item @param {Item[]} items */
function halves(items) {
    return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}
