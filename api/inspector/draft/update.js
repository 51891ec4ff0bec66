/** How the draft's owners and fields stand for the parts of an update, and the other way round. */
/** @import {Fields, Update} from "../base/types.js" */

/** @typedef {"actors" | "templates" | "behaviours" | "spaces"} List */

/** The owner of the world's settings. An actor's id is never empty, and never has a line break. */
export const SETTINGS = "";

/** The owner of the world's hour. */
export const CLOCK = "\nclock";

/** Stands in place of a value that is to be unset, for the template's or the default. */
export const INHERIT = null;

const REMOVALS = {actors: "remove", templates: "remove_templates", behaviours: "remove_behaviours"};

/** A what-if takes no removals. These changes come nearest; a template that nobody has needs none. */
const IN_PLACE_OF_REMOVAL = {actors: {suspended: true}, behaviours: {weight: 0}};

/**
 * @param {List} list
 * @param {string} id
 */
export function ownerOf(list, id) {
    return list === "actors" ? id : `\n${list}\n${id}`;
}

/**
 * @param {string} owner
 * @returns {{list: List | "settings" | "clock", id: string}}
 */
export function partsOf(owner) {
    if (owner === SETTINGS) return {list: "settings", id: ""};
    if (!owner.startsWith("\n")) return {list: "actors", id: owner};
    const [, list, id = ""] = owner.split("\n");
    return {list: /** @type {List | "clock"} */ (list), id};
}

/**
 * @param {string} id
 * @param {Fields} changes
 * @returns {Fields[]}
 */
function entriesOf(id, {fate, template, ...fields}) {
    delete fields.id; // An id that is being typed counts only once it has been checked.
    const unset = Object.keys(fields).filter((name) => fields[name] === INHERIT);
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== INHERIT));
    const entry = {id, ...given, ...(unset.length > 0 && {unset})};
    if (template === undefined) return [entry];
    if (fate === "new") return [{id, template, ...given}];
    // Apart, since a template and a position in one entry would revive an actor that has gone.
    return Object.keys(fields).length > 0 ? [{id, template}, entry] : [{id, template}];
}

/**
 * The update that makes these changes.
 * @param {Map<string, Fields>} changes by owner
 * @returns {Update}
 */
export function toUpdate(changes) {
    /** @type {Record<string, any>} */
    const update = {};
    for (const [owner, fields] of changes) {
        const {list, id} = partsOf(owner);
        if (list === "settings") update.settings = fields;
        else if (list === "clock") update.hour = fields.hour;
        else if (list !== "spaces" && fields.fate === "removed") (update[REMOVALS[list]] ??= []).push(id);
        else (update[list] ??= []).push(...entriesOf(id, fields));
    }
    return update;
}

/**
 * The same, as far as a what-if takes it.
 * @param {Map<string, Fields>} changes by owner
 */
export function toWhatIf(changes) {
    const previewed = new Map(changes);
    for (const [owner, {fate}] of changes) {
        if (fate !== "removed") continue;
        const {list} = partsOf(owner);
        if (list === "actors" || list === "behaviours") previewed.set(owner, IN_PLACE_OF_REMOVAL[list]);
        else previewed.delete(owner);
    }
    return toUpdate(previewed);
}

/**
 * The owner and the field, with any keys within that, at which a JSON pointer into an update points.
 * @param {string} pointer
 * @param {Record<string, any>} update
 * @returns {{owner: string, path: string[]} | null}
 */
export function targetOf(pointer, update) {
    const [, key, ...rest] = pointer
        .split("/")
        .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
    if (key === "settings") return {owner: SETTINGS, path: rest};
    if (key === "hour") return {owner: CLOCK, path: [key]};
    const [index, ...path] = rest;
    const entry = update[key]?.[index];
    if (!entry) return null;
    const removedFrom = Object.entries(REMOVALS).find(([, removal]) => removal === key)?.[0];
    if (removedFrom) return {owner: ownerOf(/** @type {List} */ (removedFrom), entry), path: ["fate"]};
    const owner = ownerOf(/** @type {List} */ (key), entry.id);
    return {owner, path: path[0] === "unset" ? [entry.unset[path[1] ?? 0]] : path};
}
