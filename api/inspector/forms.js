/** The forms of the selected actor's stats and of the world's settings. An edit goes into the draft. */
/** @import {Fields, Schema} from "./types.js" */
/** @import {Topic} from "./state.js" */
import {controlFor} from "./controls.js";
import {byId, h, setText} from "./dom.js";
import {draft, propose, SETTINGS} from "./draft.js";
import {brief} from "./format.js";
import {fieldsOf} from "./schema.js";
import {on, state, view} from "./state.js";

/** An actor keeps these for life. */
const FIXED = ["id", "kind"];

/** @typedef {() => {owner: string, values: Fields} | null} Source what a form is about just now */

/**
 * @param {string} name
 * @param {Schema} schema
 * @param {Source} source
 */
function fieldRow(name, schema, source) {
    const control = controlFor(name, schema);
    const description = schema.description?.replaceAll("`", "") ?? "";
    const note = h("span.note");
    const element = h("label.field", {"data-field": name}, h("span.name", {}, name), control.element, note);
    let fault = "";
    let shown = "";

    /** @param {boolean} overrules even what is being typed */
    function refresh(overrules) {
        const subject = source();
        if (!subject) return;
        const real = subject.values[name];
        const proposed = draft.get(subject.owner)?.[name];
        const wanted = JSON.stringify([subject.owner, proposed ?? real]);
        const isTyping = element.querySelector("input:focus:not([type=checkbox])") !== null;
        if (overrules || (!isTyping && wanted !== shown)) {
            control.show(proposed ?? real);
            [shown, fault] = [wanted, ""];
        }
        element.classList.toggle("changed", proposed !== undefined);
        element.classList.toggle("faulty", fault !== "");
        setText(note, fault || (proposed === undefined ? description : `Now ${brief(real)}. ${description}`));
    }

    element.addEventListener("input", () => {
        const subject = source();
        const result = control.read();
        if (!subject) return;
        fault = "fault" in result ? result.fault : "";
        const isNews =
            "value" in result && JSON.stringify(result.value) !== JSON.stringify(subject.values[name]);
        shown = "";
        propose(subject.owner, name, isNews ? result.value : undefined);
    });
    element.addEventListener("focusout", () => refresh(true));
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

form(
    "stats",
    "ActorFields",
    "selected",
    () => state.selected && {owner: state.selected.id, values: state.selected},
);
form("settings", "Settings", "world", () => state.world && {owner: SETTINGS, values: state.world.settings});
