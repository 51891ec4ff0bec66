// A space's doors and links, which the daemon merges by id, and so must the client.

/** @import {Fields} from "./values.js" */

export const PARTS = ["doors", "links"];
const REMOVALS = PARTS.map((name) => `remove_${name}`);

/**
 * A space's fields after the changes. Removals come first, and add up.
 * @param {Fields} space @param {Fields} changes
 */
export function merge(space, changes) {
    const merged = {...space, ...changes};
    for (const name of PARTS) {
        const removal = `remove_${name}`;
        if (name in merged) {
            /** @type {Map<string, Fields>} */
            const parts = new Map();
            for (const part of space[name] ?? []) parts.set(part.id, part);
            for (const id of changes[removal] ?? []) parts.delete(id);
            for (const part of changes[name] ?? []) parts.set(part.id, {...parts.get(part.id), ...part});
            merged[name] = [...parts.values()];
        }
        if (removal in merged)
            merged[removal] = [...new Set([...space[removal] ?? [], ...changes[removal] ?? []])];
    }
    return merged;
}

/** Undefined if there are none. @param {Fields} changes */
export function takeRemovals(changes) {
    const removals = Object.entries(changes).filter(([name]) => REMOVALS.includes(name));
    for (const name of REMOVALS) delete changes[name];
    return removals.length > 0 ? Object.fromEntries(removals) : undefined;
}

/**
 * Whether it is a list of doors or links, or of those to remove, that can't be merged.
 * @param {string} name @param {unknown} value
 */
export function lacksIds(name, value) {
    if (!PARTS.includes(name) && !REMOVALS.includes(name)) return false;
    return !Array.isArray(value)
        || value.some((item) => typeof (PARTS.includes(name) ? item?.id : item) !== "string");
}
