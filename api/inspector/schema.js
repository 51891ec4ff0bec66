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

/** @param {string} name of an enumeration's schema */
export function choicesOf(name) {
    return state.schemas?.[name]?.enum ?? [];
}

/**
 * Why the text is not a number that fits the schema; empty if it is one.
 * @param {Schema} schema
 * @param {string} text
 */
export function numberFault(schema, text) {
    const value = text.trim() === "" ? NaN : Number(text);
    const ranges = (schema.anyOf ?? [schema]).map((part) => [
        part.const ?? part.minimum ?? -Infinity,
        part.const ?? part.maximum ?? Infinity,
    ]);
    const isWhole = schema.type === "integer";
    const fits = ranges.some(([low, high]) => value >= low && value <= high);
    if (fits && (!isWhole || Number.isInteger(value))) return "";
    const allowed = ranges.map((range) =>
        [...new Set(range)].map((end) => end.toLocaleString("en")).join(" to "),
    );
    return `Enter a ${isWhole ? "whole " : ""}number: ${allowed.join(", or ")}.`;
}
