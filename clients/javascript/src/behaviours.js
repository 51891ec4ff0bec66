// The game's behaviours, and the lists of them that its actors and templates have.

import {Subject} from "./subject.js";

/** @import {Entry} from "./batch.js" */
/** @import {Fields} from "./values.js" */

const WAIT_MS = 1000; // until a list that names a lost behaviour is tried again

export class Behaviours {
    /** @type {Map<string, Subject>} */ #subjects = new Map();
    /** @type {Map<string, Subject>} */ #changed = new Map();
    /** @type {Set<string>} Since the last batch was taken. */ #removed = new Set();
    /** @type {Set<string>} Those that the daemon has had, whoever sent them. */ #known = new Set();
    /** @type {Map<Subject, Entry["section"]>} Those whose list is to be tried again. */ #waiting = new Map();
    #retryAt = 0;

    get hasChanges() {
        return this.#changed.size + this.#removed.size > 0;
    }

    /** @param {string} id @param {Fields} fields */
    set(id, fields) {
        const behaviour = this.#subjects.get(id) ?? new Subject(id);
        Object.assign(behaviour.changes, fields);
        for (const index of [this.#subjects, this.#changed]) index.set(id, behaviour);
    }

    /**
     * Takes it out of the holders' lists as the daemon will, or a resend would be refused.
     * @param {string} id @param {Subject[]} holders
     */
    remove(id, holders) {
        for (const index of [this.#subjects, this.#changed, this.#known]) index.delete(id);
        this.#removed.add(id);
        const ids = new Set([id]);
        for (const {fields, changes} of holders) {
            strike(fields, ids);
            strike(changes, ids);
        }
    }

    resendAll() {
        this.#changed = new Map(this.#subjects);
        for (const behaviour of this.#changed.values()) behaviour.whole = true;
    }

    takeChanged() {
        const changed = [...this.#changed.values()];
        this.#changed.clear();
        return changed;
    }

    /** @returns {Entry[]} */
    takeRemovals() {
        const ids = [...this.#removed];
        this.#removed.clear();
        return ids.map((id) => ({section: "remove_behaviours", id, fields: {}}));
    }

    /**
     * Puts the lists that have waited among their holders' changes, and returns those with their sections.
     * @param {number} now
     */
    retryLists(now) {
        if (this.#waiting.size === 0 || now < this.#retryAt) return [];
        const due = [...this.#waiting].filter(([holder]) => !holder.removed && holder.fields?.behaviours);
        this.#waiting.clear();
        for (const [holder] of due) holder.changes.behaviours ??= holder.fields?.behaviours;
        if (due.length > 0) this.resendAll();
        return due;
    }

    /**
     * Before the entries are accepted. A list that was refused is kept if it names only behaviours that the
     * daemon has had, as when the world has been lost and its owner has yet to send them again.
     * @param {{entry: Entry, subject: Subject}[]} sent
     */
    settle(sent) {
        for (const {entry: {section, fields, cut, refused}, subject} of sent) {
            if (section === "behaviours") {
                if (!refused && !this.#removed.has(subject.id)) this.#known.add(subject.id);
                // Or a resend would create it, with no conditions.
                const isVoid = refused && !subject.fields && Object.keys(subject.changes).length === 0;
                if (isVoid && this.#subjects.get(subject.id) === subject)
                    for (const index of [this.#subjects, this.#changed]) index.delete(subject.id);
                continue;
            }
            strike(cut, this.#removed);
            strike(fields, this.#removed);
            if (this.#namesKnown(cut?.behaviours)) {
                fields.behaviours = cut?.behaviours;
                this.#waiting.set(subject, section);
                this.#retryAt = performance.now() + WAIT_MS;
            } else if (!refused && Array.isArray(fields.behaviours)) {
                for (const name of fields.behaviours) this.#known.add(name);
            }
        }
    }

    /** And each only once. @param {unknown} names */
    #namesKnown(names) {
        return Array.isArray(names) && new Set(names).size === names.length
            && names.every((name) => this.#known.has(name));
    }
}

/** @param {Fields | undefined} fields @param {Set<string>} ids */
function strike(fields, ids) {
    if (Array.isArray(fields?.behaviours))
        fields.behaviours = fields.behaviours.filter((name) => !ids.has(name));
}
