/** The row of one field in a form, with the control that suits it. */
/** @import {Child} from "../base/dom.js" */
/** @import {Slot} from "./slot.js" */
/** @import {Schema} from "../base/types.js" */
import {h} from "../base/dom.js";
import {state} from "../base/state.js";
import {idText} from "../base/widgets.js";
import {entered, isNew, keyOf, unfinished} from "../draft/draft.js";
import {abilitiesEditor} from "./abilities.js";
import {factions, idsOf} from "./catalogue.js";
import {adder, button, choiceInput, faultNote, flagInput, nameInput} from "./controls.js";
import {numberInput, removeButton, timeInput, vectorInput} from "./controls.js";
import {leadTo} from "./pane.js";
import {describe, helpFor} from "./units.js";

/** These have a tab of their own. */
const ELSEWHERE = ["routine", "relations", "enemies"];

const NO_LIMIT = {value: 1e9, meaning: "no limit"};

/** What the keys of each table of numbers are. */
const KEYS = new Map(Object.entries({vars: "New var", crimes: "New crime", dispositions: "An actor's id"}));

/** @type {Map<string, () => string[]>} */
const SUGGESTIONS = new Map(
    Object.entries({
        faction: factions,
        template: () => idsOf("templates"),
        space: () => state.spaceIds ?? [],
    }),
);

/**
 * @param {Slot} slot
 * @param {Schema} schema
 */
function tableEditor(slot, schema) {
    const field = slot.path[1];
    const range = {minimum: -1e9, maximum: 1e9, ...(field === "crimes" && {minimum: 0})};
    const rows = Object.keys(slot.get()).map((key) => {
        const part = slot.part(key);
        // npcd merges vars and crimes by key, and so can't take one away.
        const isRemovable = field === "dispositions" || part.real === undefined;
        const input = numberInput(part, {...range, ...Object(schema).additionalProperties}, "");
        return h("div.pair", {"data-key": key}, idText(key), input, isRemovable && removeButton(part));
    });
    const add = (/** @type {string} */ key) =>
        Object.hasOwn(slot.get(), key) ? "That is there already." : slot.merge({[key]: 0});
    return h("div.wide", {}, ...rows, adder(slot.path, KEYS.get(field) ?? "", add));
}

/** @param {Slot} slot */
function behavioursEditor(slot) {
    const tags = slot.items().map((item) => {
        item.label = `behaviour ${item.get()}`;
        return h("span.tag", {}, idText(item.get()), removeButton(item));
    });
    const others = idsOf("behaviours").filter((id) => !slot.get().includes(id));
    const add = (/** @type {string} */ id) => {
        if (slot.get().includes(id)) return "It has that already.";
        return others.includes(id)
            ? slot.append(id)
            : "There is no such behaviour. Make it under Behaviours.";
    };
    return h("div.wide", {}, h("div.tags", {}, ...tags), adder(slot.path, "A behaviour's id", add, others));
}

/**
 * @param {Slot} slot
 * @param {Schema} schema
 * @param {string} field
 */
export function controlFor(slot, schema, field) {
    if (ELSEWHERE.includes(field)) {
        const text = `Edit ${describe(field, slot.get())}…`;
        return button("button", [...slot.path, "edit"], text, () => leadTo(slot.path[0], field));
    }
    if (field === "hour") return timeInput(slot);
    if (field === "abilities") return abilitiesEditor(slot);
    if (field === "behaviours") return behavioursEditor(slot);
    if (schema.type === "object") return tableEditor(slot, schema);
    if (schema.type === "array") return vectorInput(slot, field);
    if (schema.type === "boolean") return flagInput(slot);
    if (schema.enum) return choiceInput(slot, schema.enum);
    if (schema.type !== "string")
        return numberInput(slot, schema, field, field === "view_range" ? NO_LIMIT : undefined);
    // An actor can be created only from a template.
    const isNeeded = "minLength" in schema || (field === "template" && isNew(slot.path[0]));
    return nameInput(slot, {mayBeEmpty: !isNeeded, suggestions: SUGGESTIONS.get(field)?.()});
}

/**
 * What is wrong with a whole field; empty if nothing is known to be.
 * @param {Slot} slot
 */
export function faultOfField({path: [owner, field], fault}) {
    return unfinished.get(keyOf(owner, field))?.fault ?? fault;
}

/**
 * @param {Slot} slot of a whole field
 * @param {Schema} schema
 * @param {Child[]} [origin] says where the value comes from
 */
export function fieldRow(slot, schema, origin = [], control = controlFor(slot, schema, slot.path[1])) {
    const [owner, field] = slot.path;
    const isChanged = entered(owner, field) !== undefined;
    const fault = faultOfField(slot);
    const isWide = control.matches(".wide");
    const now = isChanged && !isWide && slot.real !== undefined && `Now ${describe(field, slot.real)}. `;
    return h(
        `div.field${isChanged ? ".changed" : ""}${fault ? ".faulty" : ""}`,
        {"data-key": field, "data-field": field, "data-place": keyOf(owner, field)},
        h("span.name", {title: field}, field),
        control,
        h("span.origin", {}, ...origin),
        h("div.note", {}, faultNote(fault) || h("p", {}, now, helpFor(field, schema.description))),
    );
}

/**
 * Whether a field's name or description has what a filter asks for.
 * @param {[string, Schema]} field
 * @param {HTMLInputElement} filter
 */
export function matches([name, {description}], filter) {
    return `${name} ${helpFor(name, description)}`.toLowerCase().includes(filter.value.trim().toLowerCase());
}
