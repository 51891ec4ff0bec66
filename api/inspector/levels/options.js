/** The options of a bake: typed in metres, sent in game units, and named in the daemon's refusals. */
import {h} from "../base/dom.js";
import {metres, place} from "../base/format.js";
import {commaFault, plainNumber} from "../edit/typing.js";
import {northAxis, unitsPerMetre} from "../map/camera.js";

/** @typedef {{name: string, label: string, control: HTMLInputElement | HTMLSelectElement}} Option */

/** @param {import("../base/dom.js").Attributes} attributes */
export function input(attributes) {
    return /** @type {HTMLInputElement} */ (h("input", attributes));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} unit
 * @param {string} [usual] what the daemon takes if it is left empty
 */
function numberOption(name, label, unit, usual) {
    const attributes = {name, inputmode: "decimal", autocomplete: "off", placeholder: usual};
    return {name, label, unit, control: input(attributes)};
}

const axes = ["y", "z"].map((axis) => h("option", {value: axis}, axis));
const axisPicker = /** @type {HTMLSelectElement} */ (h("select", {name: "up"}, ...axes));
const up = {name: "up", label: "Up axis", control: axisPicker};
const scale = numberOption("scale", "Unit length", "m");
const ofWalkers = [
    numberOption("agent_radius", "Radius", "m", "0.4"),
    numberOption("agent_height", "Height", "m", "1.8"),
    numberOption("agent_climb", "Highest step", "m", "0.5"),
    numberOption("agent_slope", "Steepest slope", "°", "45"),
    numberOption("cell", "Cell size", "m", "0.2"),
];
const OPTIONS = [up, scale, ...ofWalkers];

/** @param {Option & {unit?: string}} option */
function row({label, control, unit}) {
    return h("label.option", {}, h("span", {}, label), control, h("span.dim", {}, unit));
}

const asExported = h("button.link", {type: "button", id: "level-as-exported"}, "Use y and 1 m");
const advice = h("p.dim", {}, "From Blender or Godot? ", asExported);
const walkers = h("details", {}, h("summary", {}, "Walkers and resolution"), ...ofWalkers.map(row));

export const optionRows = [row(up), row(scale), advice, walkers];

asExported.addEventListener("click", () => {
    up.control.value = "y";
    scale.control.value = "1";
});

/**
 * Shows what the daemon assumes of a format: a GLB is in metres with y up, and others are as the world is.
 * @param {string} format
 */
export function assumeFormat(format) {
    const isGlb = format === "glb";
    up.control.value = isGlb || northAxis() === 2 ? "y" : "z";
    scale.control.value = "";
    scale.control.placeholder = isGlb ? "1" : String(Number((1 / unitsPerMetre()).toPrecision(4)));
    advice.hidden = format !== "obj" || (up.control.value === "y" && unitsPerMetre() === 1);
}

/**
 * Marks the options that a message is about, and brings them into view.
 * @param {Option[]} faulty
 */
export function markFaulty(faulty) {
    for (const option of OPTIONS) option.control.ariaInvalid = String(faulty.includes(option));
    if (faulty.some(({control}) => walkers.contains(control))) walkers.setAttribute("open", "");
}

/** @returns {{query: Record<string, string | number>, fault?: undefined} | {fault: string}} */
export function readOptions() {
    /** @type {Record<string, string | number>} */
    const query = {up: up.control.value};
    for (const option of [scale, ...ofWalkers]) {
        const {name, label, unit, control} = option;
        if (control.value.trim() === "") continue;
        const value = Number(plainNumber(control.value, unit) || NaN);
        const mayBeZero = name === "agent_climb" || name === "agent_slope";
        const doubt = commaFault(control.value);
        if (doubt || !Number.isFinite(value) || value < 0 || (value === 0 && !mayBeZero)) {
            markFaulty([option]);
            control.focus();
            const least = mayBeZero ? "of 0 or more" : "above 0";
            if (doubt) return {fault: `${label}: ${doubt}`};
            return {fault: `${label} must be a number ${least}, such as ${control.placeholder}.`};
        }
        query[name] = unit === "m" ? value * unitsPerMetre() : value;
    }
    return {query};
}

/**
 * Puts a refusal in the form's words and in metres, and marks the options that it names.
 * @param {string} detail as in "`agent_radius` (28) must be from half of `cell` (70) to 32 times it"
 */
export function explainRefusal(detail) {
    markFaulty(OPTIONS.filter(({name}) => detail.includes(`\`${name}\``)));
    return detail
        .replace(/` \(([\d.e+-]+)\)/g, (_, units) => `\` (${metres(Number(units))})`)
        .replace(/(?<=above )\[(.+?)\]/, (_, parts) => place(parts.split(",").map(Number)))
        .replace(/`(\w+)`/g, (_, word) => `“${OPTIONS.find(({name}) => name === word)?.label ?? word}”`);
}
