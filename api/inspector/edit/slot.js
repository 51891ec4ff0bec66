/** A place in the draft that a control shows and writes: a field, or a part of one. */
import {sentence} from "../base/format.js";
import {entered, INHERIT, propose, refusal} from "../draft/draft.js";

/** npcd merges these by key, so the draft holds only the keys that change. */
const MERGED = ["crimes", "vars"];

/** Stands in a value for text that can't be read, so that the text stays until it is mended. */
export class Invalid {
    /**
     * @param {string} text
     * @param {string} reason
     */
    constructor(text, reason) {
        this.text = text;
        this.reason = reason;
    }
}

/**
 * Why the first invalid part of a value is so; empty if it has none.
 * @param {unknown} value
 * @returns {string}
 */
export function faultIn(value) {
    if (value instanceof Invalid) return value.reason;
    return value instanceof Object ? (Object.values(value).map(faultIn).find(Boolean) ?? "") : "";
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function isSame(a, b) {
    return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * @param {any} whole
 * @param {string | number} key
 */
function partOf(whole, key) {
    return whole && Object.hasOwn(whole, key) ? whole[key] : undefined;
}

export class Slot {
    /**
     * @param {string[]} path the owner, the field, and any keys within that
     * @param {string} label
     * @param {() => any} get
     * @param {(value: any) => void} set with undefined, it takes the value out
     * @param {any} [real] what is there without the draft
     */
    constructor(path, label, get, set, real) {
        this.path = path;
        this.label = label;
        this.get = get;
        this.set = set;
        this.real = real;
    }

    /**
     * An item of this list, or a member of this object.
     * @param {string | number} key
     */
    part(key, label = `${this.label} ${typeof key === "number" ? key + 1 : key}`) {
        const set = (/** @type {unknown} */ value) => {
            const whole = this.get();
            if (typeof key === "string") this.merge({[key]: value});
            else this.set(value === undefined ? whole.toSpliced(key, 1) : whole.toSpliced(key, 1, value));
        };
        const get = () => partOf(this.get(), key);
        return new Slot([...this.path, String(key)], label, get, set, partOf(this.real, key));
    }

    /**
     * The items of this list.
     * @param {string} [noun] for their labels
     * @returns {Slot[]}
     */
    items(noun = this.label) {
        return [...this.get().keys()].map((index) => this.part(index, `${noun} ${index + 1}`));
    }

    /** @param {unknown} item to add to this list */
    append(item) {
        this.set([...this.get(), item]);
    }

    /** @param {Record<string, unknown>} members of this object; those that are undefined are taken out */
    merge(members) {
        const all = Object.entries({...this.get(), ...members});
        this.set(Object.fromEntries(all.filter(([, value]) => value !== undefined)));
    }

    /** What is wrong in it, by the page's checks or by npcd's; empty if nothing is known to be. */
    get fault() {
        const refused = refusal ? [refusal.owner, ...refusal.path] : [];
        const isRefused = this.path.every((key, depth) => key === refused[depth]);
        return faultIn(this.get()) || (refusal && isRefused ? sentence(refusal.detail) : "");
    }
}

/**
 * What is wrong between the items of a list; empty if nothing is.
 * @type {Map<string, (items: any[]) => string | false>}
 */
export const listChecks = new Map();

/**
 * Whether two items have the same key.
 * @param {any[]} items
 * @param {(item: any) => unknown} keyOf
 */
export function hasTwins(items, keyOf) {
    return new Set(items.map((item) => JSON.stringify(keyOf(item)))).size < items.length;
}

/**
 * A whole field. To give it the value that it has anyway is no change.
 * @param {string} owner
 * @param {string} field
 * @param {any} real undefined where it has none, so that any value is a change
 * @param {unknown} [inherited] what it has once it is unset
 */
export function fieldSlot(owner, field, real, inherited) {
    const isMerged = MERGED.includes(field);
    const get = () => {
        const value = entered(owner, field);
        if (value === INHERIT) return inherited;
        return isMerged ? {...real, ...Object(value)} : (value ?? real ?? inherited);
    };
    const set = (/** @type {any} */ value) => {
        const fault = faultIn(value) || listChecks.get(field)?.(value) || "";
        const isChange = (/** @type {[string, unknown]} */ [key, part]) => partOf(real, key) !== part;
        const change = isMerged ? Object.fromEntries(Object.entries(value).filter(isChange)) : value;
        const changesNothing = real !== undefined && isSame(change, isMerged ? {} : real) && !fault;
        propose(owner, field, changesNothing ? undefined : change, fault);
    };
    return new Slot([owner, field], field, get, set, real);
}
