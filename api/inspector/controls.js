/** The input that suits a field's schema. */
/** @import {Schema} from "./types.js" */
import {h} from "./dom.js";
import {brief} from "./format.js";
import {numberFault} from "./schema.js";

/**
 * `read` gives what has been entered, or what is wrong with it.
 * @typedef {{element: HTMLElement, show: (value: any) => void,
 *     read: () => {value: unknown} | {fault: string}}} Control
 */

/** @param {import("./dom.js").Attributes} attributes */
function input(attributes) {
    return /** @type {HTMLInputElement} */ (
        h("input", {autocomplete: "off", spellcheck: "false", ...attributes})
    );
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @returns {Control}
 */
function numberControl(label, schema) {
    const element = input({
        type: "number",
        step: schema.type === "integer" ? 1 : "any",
        min: schema.minimum,
        max: schema.maximum,
        "aria-label": label,
    });
    let exact = 0;
    return {
        element,
        show(value) {
            exact = value;
            element.value = Number.isInteger(value) ? String(value) : brief(value);
        },
        read() {
            const fault = numberFault(schema, element.value);
            // Digits that are not shown are kept, until the number is edited.
            return fault ? {fault} : {value: element.value === brief(exact) ? exact : Number(element.value)};
        },
    };
}

/**
 * @param {string} label
 * @param {Schema} item
 * @returns {Control}
 */
function vectorControl(label, item) {
    const parts = [..."xyz"].map((axis) => numberControl(`${label} ${axis}`, item));
    return {
        element: h("span.vector", {}, ...parts.map((part) => part.element)),
        show: (value) => parts.forEach((part, axis) => part.show(value[axis])),
        read() {
            const results = parts.map((part) => part.read());
            return (
                results.find((result) => "fault" in result) ?? {
                    value: results.map((result) => "value" in result && result.value),
                }
            );
        },
    };
}

/**
 * @param {string} label
 * @returns {Control}
 */
function flagControl(label) {
    const element = input({type: "checkbox", "aria-label": label});
    return {
        element,
        show: (value) => Object.assign(element, {checked: value}),
        read: () => ({value: element.checked}),
    };
}

/**
 * @param {string} label
 * @param {string[] | undefined} choices
 * @returns {Control}
 */
function textControl(label, choices) {
    const options = choices?.map((choice) => h("option", {}, choice));
    const element = options
        ? /** @type {HTMLSelectElement} */ (h("select", {"aria-label": label}, ...options))
        : input({type: "text", "aria-label": label});
    return {element, show: (value) => Object.assign(element, {value}), read: () => ({value: element.value})};
}

/**
 * JSON with one entry to a line.
 * @param {object} value
 */
function asLines(value) {
    const isList = Array.isArray(value);
    const lines = Object.entries(value).map(
        ([key, item]) => (isList ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(item),
    );
    return isList ? `[${lines.join(",\n ")}]` : `{${lines.join(",\n ")}}`;
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @returns {Control}
 */
function jsonControl(label, schema) {
    const isLong = schema.items?.type === "object" || Object.keys(schema.default ?? {}).length > 0;
    const element = isLong
        ? /** @type {HTMLTextAreaElement} */ (
              h("textarea", {rows: 5, spellcheck: "false", "aria-label": label})
          )
        : input({type: "text", "aria-label": label});
    const wantsList = schema.type === "array";
    const fault = `Enter a JSON ${wantsList ? "list" : "object"}.`;
    return {
        element,
        show: (value) => Object.assign(element, {value: isLong ? asLines(value) : JSON.stringify(value)}),
        read() {
            try {
                const value = JSON.parse(element.value);
                return value instanceof Object && Array.isArray(value) === wantsList ? {value} : {fault};
            } catch {
                return {fault};
            }
        },
    };
}

/**
 * @param {string} label
 * @param {Schema} schema
 */
export function controlFor(label, schema) {
    if (schema.type === "number" || schema.type === "integer") return numberControl(label, schema);
    if (schema.type === "boolean") return flagControl(label);
    if (schema.type === "string") return textControl(label, schema.enum);
    if (schema.items?.type === "number" && schema.maxItems === 3) return vectorControl(label, schema.items);
    return jsonControl(label, schema);
}
