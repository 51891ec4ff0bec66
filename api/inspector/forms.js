/** The forms of the selected actor's stats and of the world's settings. An edit goes into the draft. */
/** @import {Actor, Fields, Schema} from "./types.js" */
/** @import {Topic} from "./state.js" */
import {RULE_UNITS_PER_METRE, unitsPerMetre} from "./camera.js";
import {controlFor} from "./controls.js";
import {byId, h, onAction, render, setText} from "./dom.js";
import {draft, INHERIT, propose, SETTINGS} from "./draft.js";
import {brief} from "./format.js";
import {fieldsOf} from "./schema.js";
import {on, state, view} from "./state.js";

/** An actor keeps these for life. */
const FIXED = ["id", "kind"];

/** The contract gives the defaults of these in rule units. */
const SCALED = ["height", "reach", "speed", "run_speed"];

/** The contract gives the defaults under `classic`. These differ under `living`. */
const LIVING_DEFAULTS = new Map(Object.entries({fov: 150, patience: 20}));
const LIVING_METRES = new Map(Object.entries({view_range: 40, help_range: 15, safe_distance: 40}));

/** A longer value is not repeated under its control. */
const LONGEST_NOW = 80;

/** The daemon merges these by key, so the draft holds only the keys that change. */
const MERGED = ["crimes", "vars"];

/**
 * What a form is about just now. `heir` is an actor that has a template.
 * @typedef {() => {owner: string, values: Fields, heir?: Actor} | null} Source
 */

/**
 * Where a value comes from; empty for a field that no template can give.
 * @param {Actor} heir
 * @param {string} name
 */
function originOf(heir, name) {
    if (!state.schemas?.TemplateFields.properties?.[name]) return "";
    if (heir.state.overrides?.includes(name)) return "own";
    if (!state.template) return "inherited";
    return name in state.template ? "template" : "default";
}

/**
 * @param {string} name
 * @param {Schema} schema
 */
function defaultValue(name, schema) {
    if (SCALED.includes(name)) return (Number(schema.default) * unitsPerMetre()) / RULE_UNITS_PER_METRE;
    if ((draft.get(SETTINGS)?.rules ?? state.world?.settings.rules) !== "living") return schema.default;
    const length = LIVING_METRES.get(name);
    return length ? length * unitsPerMetre() : (LIVING_DEFAULTS.get(name) ?? schema.default);
}

/**
 * What the field would hold once the draft is applied.
 * @param {string} name
 * @param {Schema} schema
 * @param {unknown} real
 * @param {unknown} proposed
 */
function draftedValue(name, schema, real, proposed) {
    if (proposed === INHERIT) return state.template?.[name] ?? defaultValue(name, schema);
    return MERGED.includes(name) ? {...Object(real), ...Object(proposed)} : (proposed ?? real);
}

/**
 * What to propose for a value that has been entered, which is undefined if it changes nothing.
 * @param {string} name
 * @param {unknown} real
 * @param {unknown} entered
 * @returns {{value: unknown} | {fault: string}}
 */
function changeTo(name, real, entered) {
    if (!MERGED.includes(name))
        return {value: JSON.stringify(entered) === JSON.stringify(real) ? undefined : entered};
    const [before, after] = [real, entered].map((value) => new Map(Object.entries(Object(value))));
    const missing = [...before.keys()].find((key) => !after.has(key));
    if (missing) return {fault: `${JSON.stringify(missing)} can't be removed.`};
    const changes = [...after].filter(([key, value]) => before.get(key) !== value);
    return {value: changes.length > 0 ? Object.fromEntries(changes) : undefined};
}

/**
 * @param {string} name
 * @param {string} origin
 * @param {boolean} isGivenUp
 */
function originMark(name, origin, isGivenUp) {
    const verb = isGivenUp ? "Keep" : "Inherit";
    const button = {type: "button", "data-inherit": String(!isGivenUp), "aria-label": `${verb} ${name}`};
    return [
        origin && h("span", {"data-origin": origin}, origin),
        origin === "own" && h("button.link", button, verb),
    ];
}

/**
 * @param {string} name
 * @param {Schema} schema
 * @param {Source} source
 */
function fieldRow(name, schema, source) {
    const control = controlFor(name, schema);
    const description = schema.description?.replaceAll("`", "") ?? "";
    const note = h("span.note");
    const origin = h("span.origin");
    const parts = [h("span.name", {}, name), control.element, note, origin];
    const element = h("label.field", {"data-field": name}, ...parts);
    let fault = "";
    let shown = "";

    /** @param {boolean} overrules even what is being typed */
    function refresh(overrules) {
        const subject = source();
        if (!subject) return;
        const real = subject.values[name];
        const proposed = draft.get(subject.owner)?.[name];
        const value = draftedValue(name, schema, real, proposed);
        const wanted = JSON.stringify([subject.owner, value]);
        const isTyping = element.querySelector(":is(input:not([type=checkbox]), textarea):focus") !== null;
        if (overrules || (!isTyping && wanted !== shown)) {
            control.show(value);
            [shown, fault] = [wanted, ""];
        }
        element.classList.toggle("changed", proposed !== undefined);
        element.classList.toggle("faulty", fault !== "");
        const isRepeated = proposed !== undefined && brief(real).length <= LONGEST_NOW;
        setText(note, fault || (isRepeated ? `Now ${brief(real)}. ${description}` : description));
        const {heir} = subject;
        render(origin, heir ? originMark(name, originOf(heir, name), proposed === INHERIT) : []);
    }

    element.addEventListener("input", () => {
        const subject = source();
        if (!subject) return;
        const entry = control.read();
        const result = "value" in entry ? changeTo(name, subject.values[name], entry.value) : entry;
        fault = "fault" in result ? result.fault : "";
        shown = "";
        propose(subject.owner, name, "value" in result ? result.value : undefined);
    });
    onAction(origin, "inherit", (isWanted) =>
        propose(state.selectedId, name, isWanted === "true" ? INHERIT : undefined),
    );
    control.element.addEventListener("focusout", () => refresh(true));
    return {element, refresh, text: `${name} ${description}`.toLowerCase()};
}

/**
 * @param {string} id of the form's list; its filter is ID-filter
 * @param {string} schemaName
 * @param {Topic} topic
 * @param {Source} source
 */
function form(id, schemaName, topic, source) {
    const list = byId(id);
    const filter = byId(`${id}-filter`, HTMLInputElement);
    let rows = /** @type {ReturnType<typeof fieldRow>[]} */ ([]);
    on(["schemas"], () => {
        rows = fieldsOf(schemaName)
            .filter(([name]) => !FIXED.includes(name))
            .map(([name, schema]) => fieldRow(name, schema, source));
        list.replaceChildren(...rows.map((row) => row.element));
    });
    const redraw = view(["schemas", "draft", topic], () => {
        list.hidden = filter.hidden = !source();
        for (const row of rows) {
            row.element.hidden = !row.text.includes(filter.value.trim().toLowerCase());
            row.refresh(false);
        }
    });
    filter.addEventListener("input", redraw);
}

form("stats", "ActorFields", "selected", () => {
    const actor = state.selected;
    return actor && {owner: actor.id, values: actor, heir: actor.template ? actor : undefined};
});
form("settings", "Settings", "world", () => state.world && {owner: SETTINGS, values: state.world.settings});
