// What goes to the daemon in one turn, and its form on the wire.

/** @import {Fields, Triple} from "./values.js" */

/** @typedef {{id: string, name: Uint8Array, position: Triple, facing: Triple | undefined}} Move */

/**
 * One item of an update. The sender takes out the fields that are refused, or marks it as a whole.
 * @typedef {object} Entry
 * @property {"spaces" | "templates" | "actors" | "remove" | "reports"} section
 * @property {string} id
 * @property {Fields} fields
 * @property {boolean} [refused]
 * @property {string} [fault] The field for which it was refused.
 */

/**
 * Requests to be sent in order, moves first. It comes back with the ids that the replies named.
 * @typedef {{moves: Move[][], updates: Entry[][], unknown: Set<string>, denied: Set<string>}} Batch
 */

const HEADER_BYTES = 12;
const VECTOR_BYTES = 12;

export const utf8 = new TextEncoder();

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
    /** @type {Record<string, unknown[]>} */
    const update = {};
    for (const {section, id, fields} of entries) {
        const item = section === "remove" ? id : section === "reports" ? fields : {...fields, id};
        (update[section] ??= []).push(item);
    }
    return utf8.encode(JSON.stringify(update));
}

/**
 * The entry and the field that a refusal's pointer names, as in /actors/3/fight.
 * @param {Entry[]} entries
 * @param {string} pointer
 * @returns {[Entry | undefined, string]}
 */
export function locate(entries, pointer) {
    const [, section, index, name = ""] = pointer.split("/");
    const listed = entries.filter((entry) => entry.section === section);
    return [listed[Number.parseInt(index)], name.replaceAll("~1", "/").replaceAll("~0", "~")];
}
