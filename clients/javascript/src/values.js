// Copies of the game's values, checked for what can't be put on the wire.

/** @typedef {Record<string, any>} Fields */
/** @typedef {[number, number, number]} Triple */

/** @param {unknown} value */
const inRange = (value) => typeof value === "number" && Math.abs(value) <= 1e9;

/**
 * Undefined unless it is three numbers in the daemon's range, which NaN is not.
 * @param {any} value
 * @returns {Triple | undefined}
 */
export function toVector(value) {
    /** @type {Triple} */
    const vector = value.length === 3 ? [value[0], value[1], value[2]] : [value.x, value.y, value.z];
    return inRange(vector[0]) && inRange(vector[1]) && inRange(vector[2]) ? vector : undefined;
}

/** @param {Triple} a @param {Triple | undefined} b */
export const isSame = (a, b) => b !== undefined && a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

const VECTORS = new Set(["position", "home", "wind", "min", "max", "from", "to", "at"]);

/**
 * A deep copy of a field. Throws for what JSON can't hold, NaN included, which it would turn into null.
 * @param {string} name
 * @param {unknown} value
 */
export function toJson(name, value) {
    if (typeof value === "string" || typeof value === "boolean" || inRange(value)) return value;
    const text = JSON.stringify({[name]: value}, (key, item) => {
        if (typeof item === "number" && !Number.isFinite(item)) throw new RangeError("not finite");
        if (key === "patrol" && Array.isArray(item)) return item.map((point) => toVector(point) ?? point);
        return (VECTORS.has(key) && item && toVector(item)) || item;
    });
    return JSON.parse(text)[name];
}
