// What becomes of reports on their way into updates.

/** @import {Entry} from "./batch.js" */
/** @import {Subject} from "./subject.js" */
/** @import {Fields} from "./values.js" */

// An update may have so many noises and crimes together, and so many heals.
const MAX_OF_GROUP = 1000;
const GROUPS = new Map([["noise", "disturbances"], ["crime", "disturbances"], ["heal", "heals"]]);

/**
 * A noise outlasts its maker, an effect its source, and a crime its victim.
 * @param {{fields: Fields, named: (Subject | undefined)[]}} report
 */
export function dropRemovedExtras({fields, named}) {
    const [actor, target] = named;
    if (["noise", "effect"].includes(fields.type) && actor?.removed) {
        if (fields.type === "noise") fields.space ??= actor.changes.space ?? actor.fields?.space;
        named[0] = fields.actor = undefined;
    }
    if (fields.type === "crime" && target?.removed) named[1] = fields.target = undefined;
}

/**
 * Divides them, in order, among as many updates as their noises, crimes and heals need.
 * @param {Entry[]} reports
 */
export function withinLimit(reports) {
    /** @type {Entry[][]} */
    const updates = [[]];
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const report of reports) {
        const group = GROUPS.get(report.fields.type);
        if (group && counts.get(group) === MAX_OF_GROUP) {
            updates.push([]);
            counts.clear();
        }
        if (group) counts.set(group, (counts.get(group) ?? 0) + 1);
        updates[updates.length - 1].push(report);
    }
    return updates;
}
