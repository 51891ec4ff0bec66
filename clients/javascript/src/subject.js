// What the game has said of one actor, template, behaviour or space.

import {utf8} from "./batch.js";

/** @import {Fields, Triple} from "./values.js" */

/** Changes join `fields` once accepted, so a bad value never replaces a good one. */
export class Subject {
    /** @type {Fields | undefined} */ fields;
    /** @type {Fields} */ changes = {};
    /** @type {Triple | undefined} */ position;
    /** @type {Triple | undefined} */ facing;
    /** @type {number | undefined} */ written;
    /** @type {string | undefined} That it was created with, if that is known. */ kind;
    retryAt = 0; // until when it waits for its template
    whole = true; // the daemon must hear all of it
    own = false; // the game has given all that creates it, so it lives and ends with the game
    foreign = false; // another client has authority over it
    keepsHome = false; // for its routine, whatever space it goes to
    removed = false;

    /** @param {string} id */
    constructor(id) {
        if (typeof id !== "string") throw new TypeError(`an id must be a string, not ${typeof id}`);
        this.id = id;
        this.name = utf8.encode(id);
    }

    /** @param {string} name */
    latest(name) {
        return this.changes[name] ?? this.fields?.[name];
    }
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && !Array.isArray(value);

/**
 * The fields after the changes. Each is replaced whole, but for `vars`, which merge by key.
 * @param {Fields | undefined} fields @param {Fields} changes @returns {Fields}
 */
export function overlay(fields, changes) {
    const merged = {...fields, ...changes};
    const given = changes.vars?.length === 0 ? {} : changes.vars || {};
    if (isObject(fields?.vars) && isObject(given)) merged.vars = {...fields?.vars, ...given};
    return merged;
}
