/** Fields, ranges and choices, as openapi.json gives them. */
/** @import {Schema} from "./types.js" */
import {state} from "./state.js";

/**
 * @param {Schema} schema
 * @returns {Schema}
 */
function resolve({$ref, ...own}) {
    const base = $ref ? resolve(state.schemas?.[$ref.slice($ref.lastIndexOf("/") + 1)] ?? {}) : {};
    return {...base, ...own, ...(own.items && {items: resolve(own.items)})};
}

/**
 * @param {string} name of an object's schema
 * @returns {[string, Schema][]}
 */
export function fieldsOf(name) {
    return Object.entries(state.schemas?.[name]?.properties ?? {}).map(([key, field]) => [
        key,
        resolve(field),
    ]);
}

/**
 * @param {string} name of an object's schema
 * @param {string} field
 */
export function schemaOf(name, field) {
    return resolve(state.schemas?.[name]?.properties?.[field] ?? {});
}

/** @param {string} name of an enumeration's schema */
export function choicesOf(name) {
    return state.schemas?.[name]?.enum ?? [];
}

/**
 * Why the text is not a number that fits the schema; empty if it is one.
 * @param {Schema} schema
 * @param {string} text
 * @param {number} [scale] how many of the schema's units make one of the text's
 */
export function numberFault(schema, text, scale = 1) {
    const value = text.trim() === "" ? NaN : Number(text) * scale;
    const ranges = (schema.anyOf ?? [schema]).map((part) => [
        part.const ?? part.minimum ?? -Infinity,
        part.const ?? part.maximum ?? Infinity,
    ]);
    const isWhole = schema.type === "integer";
    const fits = Number.isFinite(value) && ranges.some(([low, high]) => value >= low && value <= high);
    if (fits && (!isWhole || Number.isInteger(value))) return "";
    const isUnbounded = ranges.some(([, high]) => high >= 1e9);
    if (Number.isNaN(value) && isUnbounded) return "Enter a number.";
    const allowed = ranges.map((range) =>
        [...new Set(range)].map((end) => (end / scale).toLocaleString("en")).join(" to "),
    );
    return `Enter a ${isWhole ? "whole " : ""}number: ${allowed.join(", or ")}.`;
}

/**
 * Why the text is not an id; empty if it is one.
 * @param {string} text
 */
export function idFault(text) {
    if (text === "") return "Enter a name.";
    if (/\p{Cc}/u.test(text)) return "A name can't have control characters.";
    return new TextEncoder().encode(text).length > 128 ? "A name has at most 128 bytes." : "";
}
