// Sends batches, one request at a time, until each is applied or refused.

import {encodeMoves, encodeUpdate, locate} from "./batch.js";
import {Refusal} from "./link.js";
import {PARTS} from "./spaces.js";

/** @import {Batch, Entry, Move, Question} from "./batch.js" */
/** @import {Link} from "./link.js" */

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_ENTRIES = 10_000;
const BAD_BODY = [400, 413, 422];

// An actor without one of these would be another actor, or elsewhere.
const ESSENTIAL = ["id", "kind", "template", "position", "space"];
const ALL_OR_NOTHING = ["reports", "behaviours"];

// Node 18 has no global crypto, and a game may have seeded Math.random: hence the clock as well.
const RUN = [Date.now(), performance.now(), Math.random(), Math.random()]
    .map((number) => number.toString(36)).join("-");
let keys = 0;

export class Sender {
    #defer;

    /** @param {Link} link @param {(task: () => void) => void} defer until the next flush */
    constructor(link, defer) {
        this.link = link;
        this.#defer = defer;
    }

    /** Never rejects. @param {Batch} batch */
    async send(batch) {
        for (const moves of batch.moves) await this.#sendMoves(batch, moves);
        for (const entries of batch.updates) await this.#sendUpdate(batch, entries);
        for (const question of batch.questions) await this.#ask(question);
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
            const [located, name, item] = locate(entries, refusal.pointer);
            if (!located && entries.length > 1) return this.#sendHalves(batch, entries);
            const entry = located ?? entries[0];
            this.link.listener.complain(refusal.code, refusal.message, entry.id);
            const isOptional = Object.hasOwn(entry.fields, name) && !ESSENTIAL.includes(name);
            if (ALL_OR_NOTHING.includes(entry.section) || !isOptional) {
                entry.refused = true;
                entry.fault = name;
                entries = entries.filter((other) => !other.refused);
                continue;
            }
            if (PARTS.includes(name) && item < entry.fields[name].length) {
                entry.fields[name].splice(item, 1);
                continue;
            }
            if (item >= 0) (entry.cut ??= {})[name] = entry.fields[name];
            // A misspelt name is likely to be in every entry, and would take a round trip for each.
            for (const other of refusal.code === "unknown_field" && Number.isNaN(item) ? entries : [entry])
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
     * @returns {Promise<Refusal | undefined>}
     */
    async #deliver(batch, path, body) {
        if (body.length > MAX_BYTES) return new Refusal(413, {code: "too_large", detail: "it is over 4 MiB"});
        const key = `${RUN}-${keys++}`;
        const query = {limit: "1"}; // events come by the stream
        const reply = await this.link.insist("POST", path, BAD_BODY, {query, body, key});
        if (!reply || reply instanceof Refusal) return reply;
        for (const id of reply.unknown ?? []) batch.unknown.add(id);
        for (const id of reply.denied ?? []) batch.denied.add(id);
        batch.times.push([reply.time, performance.now()]);
        return undefined;
    }

    /** @param {Question} question */
    async #ask({path, body, settle}) {
        const asked = performance.now();
        const reply = await this.link.insist(body ? "POST" : "GET", path, [...BAD_BODY, 404], {body});
        const answered = performance.now();
        if (reply) this.#defer(() => settle(reply, asked, answered));
    }
}

/** @template Item @param {Item[]} items */
function halves(items) {
    return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}
