/** The inputs of the editors. Each shows a slot, and writes what is entered there, valid or not. */
/** @import {Schema} from "../base/types.js" */
/** @import {Attributes, Child} from "../base/dom.js" */
/** @import {Binding} from "./pane.js" */
/** @import {Slot} from "./slot.js" */
/** @import {Unit} from "./units.js" */
import {h} from "../base/dom.js";
import {number, timeOfDay} from "../base/format.js";
import {idFault, numberFault} from "../base/schema.js";
import {plain} from "../base/search.js";
import {on} from "../base/state.js";
import {bound} from "./pane.js";
import {Invalid} from "./slot.js";
import {commaFault, hourOf, plainNumber} from "./typing.js";
import {inUnit, unitOf} from "./units.js";

const MOST_SUGGESTIONS = 200;

/** @type {Map<string, {text: string, fault: string}>} what has been typed in each adder, and not yet added */
const pending = new Map();

/**
 * A text box. Numbers are typed in these too: a number box would drop bad text, and obey the wheel.
 * @param {string[]} path
 * @param {Binding} binding
 * @param {Attributes} attributes
 * @param {string[]} [suggestions]
 */
function textBox(path, binding, attributes, suggestions) {
    const list = suggestions && `list-${encodeURIComponent(JSON.stringify(path))}`;
    const usual = {type: "text", autocomplete: "off", spellcheck: "false", list};
    const input = h("input", {...usual, ...bound(path, binding), ...attributes});
    if (!suggestions) return input;
    const typed = plain(String(binding.value));
    const isLong = suggestions.length > MOST_SUGGESTIONS;
    const found = isLong ? suggestions.filter((name) => plain(name).includes(typed)) : suggestions;
    const options = found.slice(0, MOST_SUGGESTIONS).map((value) => h("option", {value}));
    const limit = `Suggests ${options.length} of ${number(found.length)}. Type for others.`;
    const note = found.length > options.length && h("small.dim", {}, limit);
    return h("span.suggesting", {}, input, h("datalist", {id: list}, ...options), note);
}

/**
 * Spaces around a name are a slip, unless something has that very name.
 * @param {string} text
 * @param {string[]} [known]
 */
function nameOf(text, known) {
    return known?.includes(text) ? text : text.trim();
}

/**
 * @param {Slot} slot
 * @param {(value: any) => string} format
 * @param {(text: string) => unknown} parse
 * @param {{placeholder?: string, suggestions?: string[]} & Binding} [options]
 */
function typedInput(slot, format, parse, {placeholder, suggestions, ...binding} = {}) {
    const value = slot.get();
    const edit = (/** @type {string} */ text) => {
        // Digits that are not shown are kept, unless the number is changed.
        const isAsItWas = slot.real !== undefined && text === format(slot.real);
        slot.set(isAsItWas ? slot.real : parse(text));
    };
    const text = value instanceof Invalid ? value.text : format(value);
    const attributes = {"aria-label": slot.label, "aria-invalid": String(slot.fault !== ""), placeholder};
    return textBox(slot.path, {...binding, value: text, edit}, attributes, suggestions);
}

/**
 * @param {Slot} slot
 * @param {Schema} schema
 * @param {Unit} unit
 * @param {{value: unknown, meaning: string}} [blank] what an empty box stands for
 */
function bareNumber(slot, schema, unit, blank) {
    const format = (/** @type {number} */ value) =>
        blank && value === blank.value ? "" : inUnit(value, unit);
    const parse = (/** @type {string} */ text) => {
        if (blank && text.trim() === "") return blank.value;
        const digits = plainNumber(text, unit.symbol);
        const fault = commaFault(text) || numberFault(schema, digits, unit.scale);
        return fault ? new Invalid(text, fault) : Number((Number(digits) * unit.scale).toPrecision(15));
    };
    return typedInput(slot, format, parse, {placeholder: blank?.meaning});
}

/**
 * @param {Slot} slot
 * @param {Schema} schema
 * @param {string} field decides the unit
 * @param {{value: unknown, meaning: string}} [blank] what an empty box stands for
 */
export function numberInput(slot, schema, field, blank) {
    const unit = unitOf(field);
    return h("span.number", {"data-unit": unit.symbol || undefined}, bareNumber(slot, schema, unit, blank));
}

/**
 * @param {Slot} slot
 * @param {string} field decides the unit
 */
export function vectorInput(slot, field) {
    const unit = unitOf(field);
    const range = {minimum: -1e9, maximum: 1e9};
    const parts = [..."xyz"].map((axis, index) => slot.part(index, `${slot.label} ${axis}`));
    const inputs = parts.map((part) => bareNumber(part, range, unit));
    return h("span.vector", {"data-unit": unit.symbol || undefined}, ...inputs);
}

/** @param {Slot} slot of an hour of the day */
export function timeInput(slot) {
    return typedInput(slot, timeOfDay, (text) => {
        const hour = hourOf(text);
        return Number.isNaN(hour) ? new Invalid(text, "Enter a time from 00:00 to 24:00.") : hour;
    });
}

/**
 * @param {Slot} slot
 * @param {{mayBeEmpty?: boolean, placeholder?: string, suggestions?: string[]} & Binding} [options]
 */
export function nameInput(slot, {mayBeEmpty, ...options} = {}) {
    const parse = (/** @type {string} */ text) => {
        const name = nameOf(text, options.suggestions);
        const fault = mayBeEmpty && name === "" ? "" : idFault(name);
        return fault ? new Invalid(text, fault) : name;
    };
    return typedInput(slot, String, parse, options);
}

/** @param {Slot} slot */
export function flagInput(slot) {
    const binding = {value: Boolean(slot.get()), edit: slot.set};
    return h("input", {type: "checkbox", "aria-label": slot.label, ...bound(slot.path, binding)});
}

/**
 * @param {string[]} path
 * @param {string} label
 * @param {string} value is offered even if it is none of the choices
 * @param {(string | [value: string, text: string])[]} choices
 * @param {(value: string) => void} edit
 */
export function picker(path, label, value, choices, edit) {
    const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
    if (!pairs.some(([choice]) => choice === value)) pairs.unshift([value, value]);
    const options = pairs.map(([choice, text]) => h("option", {value: choice}, text));
    return h("select", {"aria-label": label, ...bound(path, {value, edit})}, ...options);
}

/**
 * @param {Slot} slot
 * @param {Parameters<typeof picker>[3]} choices
 */
export function choiceInput(slot, choices) {
    return picker(slot.path, slot.label, slot.get(), choices, slot.set);
}

/**
 * @param {string} spec as for `h`
 * @param {string[]} path its last part names the action
 * @param {Child} text
 * @param {() => unknown} act
 * @param {Attributes} [attributes]
 */
export function button(spec, path, text, act, attributes = {}) {
    const tie = bound([...path, "button"], {act});
    return h(spec, {type: "button", "data-do": path.at(-1), ...tie, ...attributes}, text);
}

/** @param {Slot} slot of an item or a member, which the button takes out */
export function removeButton(slot) {
    const attributes = {"aria-label": `Remove ${slot.label}`, title: "Remove"};
    return button("button.icon", [...slot.path, "remove"], "×", () => slot.set(undefined), attributes);
}

/** @param {string} fault */
export function faultNote(fault) {
    return fault && h("p.fault", {role: "alert"}, fault);
}

/**
 * A box for a name, and a button that adds something of that name.
 * @param {string[]} path
 * @param {string} label
 * @param {(name: string) => string | void} add returns why it can't, if so
 * @param {string[]} [suggestions]
 */
export function adder(path, label, add, suggestions) {
    const key = JSON.stringify(path);
    const {text = "", fault = ""} = pending.get(key) ?? {};
    const edit = (/** @type {string} */ typed) => pending.set(key, {text: typed, fault: ""});
    const act = () => {
        const name = nameOf(pending.get(key)?.text ?? "", suggestions);
        const refused = idFault(name) || add(name);
        if (refused) pending.set(key, {text: name, fault: refused});
        else pending.delete(key);
    };
    const attributes = {"aria-label": label, placeholder: label, "aria-invalid": String(fault !== "")};
    return h(
        "div.adder",
        {"data-key": path.at(-1)},
        textBox([...path, "\nname"], {value: text, edit, act}, attributes, suggestions),
        button("button", [...path, "add"], "Add", act, {"aria-label": `Add: ${label}`}),
        faultNote(fault),
    );
}

on(["identity", "worldId"], () => pending.clear());

// Browsers let the wheel change some controls while they have the focus. Here it only ever scrolls.
addEventListener(
    "wheel",
    (event) => {
        const {target, ctrlKey, deltaY, deltaMode} = event;
        const changeable = ":is([type=number], [type=range], select):focus";
        if (ctrlKey || !(target instanceof Element && target.matches(changeable))) return;
        event.preventDefault();
        target
            .closest(".scroll")
            ?.scrollBy(0, deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY : 16 * deltaY);
    },
    {passive: false},
);
