// What goes to the daemon in one turn, and its form on the wire.

/** @import {Fields, Triple} from "./values.js" */

/** @typedef {{id: string, name: Uint8Array, position: Triple, facing: Triple | undefined}} Move */

/**
 * One item of an update. The sender takes out the fields that are refused, or marks it as a whole.
 * @typedef {object} Entry
 * @property {"hour" | "spaces" | "behaviours" | "templates" | "actors" | "remove" | "remove_behaviours"
 *     | "reports"} section
 * @property {string} [id]
 * @property {Fields} fields
 * @property {boolean} [refused]
 * @property {string} [fault] The field for which it was refused.
 * @property {Fields} [cut] The fields taken out for a fault in one of their items.
 */

/**
 * A request that changes nothing.
 * @typedef {object} Question
 * @property {string} path
 * @property {string} [body]
 * @property {(reply: any, asked: number, answered: number) => void} settle Takes a Refusal too.
 */

/**
 * Requests to be sent in order, moves first. It comes back with the ids that the replies named.
 * @typedef {object} Batch
 * @property {Move[][]} moves
 * @property {Entry[][]} updates
 * @property {Question[]} questions
 * @property {[number, number][]} times Of each reply: the world's, and ours.
 * @property {Set<string>} unknown
 * @property {Set<string>} denied
 */

const HEADER_BYTES = 12;
const VECTOR_BYTES = 12;

export const utf8 = new TextEncoder();

/** @returns {Batch} */
export function emptyBatch() {
    return {moves: [], updates: [], questions: [], times: [], unknown: new Set(), denied: new Set()};
}

/** @param {Move[]} moves Either all have a facing or none has. */
export function encodeMoves(moves) {
    const facings = moves[0].facing ? 1 : 0;
    const each = 1 + VECTOR_BYTES * (1 + facings);
    const bytes = new Uint8Array(moves.reduce((sum, move) => sum + each + move.name.length, HEADER_BYTES));
    const view = new DataView(bytes.buffer);
    bytes.set([...utf8.encode("NPCM"), 1, facings]);
    view.setUint32(8, moves.length, true);

    let at = HEADER_BYTES;
    /** @param {Triple} vector */
    const add = (vector) => {
        for (let axis = 0; axis < 3; axis++, at += 4) view.setFloat32(at, vector[axis], true);
    };
    for (const {name, position, facing} of moves) {
        bytes[at++] = name.length;
        bytes.set(name, at);
        at += name.length;
        add(position);
        if (facing) add(facing);
    }
    return bytes;
}

/** @param {Entry[]} entries */
export function encodeUpdate(entries) {
    /** @type {Fields} */
    const update = {};
    for (const {section, id, fields} of entries) {
        const item = section.startsWith("remove") ? id : section === "reports" ? fields : {...fields, id};
        if (section === "hour") update.hour = fields.hour;
        else (update[section] ??= []).push(item);
    }
    return utf8.encode(JSON.stringify(update));
}

/**
 * The entry, the field and the item of it that a refusal's pointer names, as in /spaces/0/doors/3.
 * @param {Entry[]} entries
 * @param {string} pointer
 * @returns {[Entry | undefined, string, number]}
 */
export function locate(entries, pointer) {
    const [, section, index, name = "", item] = pointer.split("/");
    const listed = entries.filter((entry) => entry.section === section);
    const field = name.replaceAll("~1", "/").replaceAll("~0", "~");
    return [listed[Number.parseInt(index)], field, Number.parseInt(item)];
}
