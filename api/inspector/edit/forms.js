/** The forms of the selected actor's stats and of the world's settings. An edit goes into the draft. */
/** @import {Actor, Schema} from "../base/types.js" */
import {byId, h} from "../base/dom.js";
import {fieldsOf} from "../base/schema.js";
import {select, state} from "../base/state.js";
import {emptyNote} from "../base/widgets.js";
import {entered, INHERIT, isNew, isRemoved, propose, proposeRemoval, SETTINGS} from "../draft/draft.js";
import {CLOCK} from "../draft/update.js";
import {actorSlot, originOf, selectedActor} from "./actor.js";
import {button} from "./controls.js";
import {fateRow} from "./fate.js";
import {fieldRow, matches} from "./field.js";
import {pane} from "./pane.js";
import {idInput} from "./placing.js";
import {fieldSlot} from "./slot.js";

/** An actor keeps these for life. */
const FIXED = ["id", "kind"];

/** @type {[string, Schema]} */
const HOUR = ["hour", {description: "The time of day, which routines and behaviours go by."}];

const statsFilter = byId("stats-filter", HTMLInputElement);
const settingsFilter = byId("settings-filter", HTMLInputElement);

/**
 * @param {Actor} actor
 * @param {string} field
 */
function originMark(actor, field) {
    const origin = originOf(actor, field);
    const isGivenUp = entered(actor.id, field) === INHERIT;
    const verb = isGivenUp ? "Keep" : "Inherit";
    const toggle = () => propose(actor.id, field, entered(actor.id, field) === INHERIT ? undefined : INHERIT);
    return [
        origin && h("span", {"data-origin": origin}, origin),
        origin === "own" &&
            button("button.link", [actor.id, field, "inherit"], verb, toggle, {
                "aria-label": `${verb} ${field}`,
            }),
    ];
}

/** @param {string} id of a placed actor */
function idRow(id) {
    const {slot, input} = idInput(id);
    return fieldRow(slot, {description: "It can be changed until the actor is applied."}, [], input);
}

function stats() {
    const actor = selectedActor();
    statsFilter.hidden = !actor;
    if (!actor) return [];
    const {id} = actor;
    const remove = () => {
        if (isNew(id)) select("");
        proposeRemoval(id);
    };
    const fate = fateRow(id, "actor", [], remove);
    if (isRemoved(id)) return [fate];
    const rows = fieldsOf("ActorFields")
        .filter((field) => !FIXED.includes(field[0]) && matches(field, statsFilter))
        .map(([field, schema]) => fieldRow(actorSlot(actor, field), schema, originMark(actor, field)));
    return [fate, isNew(id) && idRow(id), ...rows, rows.length === 0 && emptyNote("No stat matches.")];
}

function settings() {
    const real = state.world?.settings ?? {};
    const rows = fieldsOf("Settings")
        .filter((field) => matches(field, settingsFilter))
        .map(([field, schema]) => fieldRow(fieldSlot(SETTINGS, field, real[field]), schema));
    if (matches(HOUR, settingsFilter))
        rows.unshift(fieldRow(fieldSlot(CLOCK, "hour", state.world?.hour), HOUR[1]));
    return rows.length > 0 ? rows : [emptyNote("No setting matches.")];
}

pane(byId("stats"), "stats", ["selected", "selectedId", "template"], stats, statsFilter);
pane(byId("settings"), "settings", ["world"], settings, settingsFilter);
