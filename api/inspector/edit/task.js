/** The card of one entry of a routine: from when, what, where, and how. */
/** @import {Slot} from "./slot.js" */
/** @import {Vector} from "../base/types.js" */
import {h} from "../base/dom.js";
import {schemaOf} from "../base/schema.js";
import {state} from "../base/state.js";
import {unitsPerMetre} from "../map/camera.js";
import {pickPlace} from "../map/tools.js";
import {button, faultNote, nameInput, numberInput, picker, removeButton} from "./controls.js";
import {timeInput, vectorInput} from "./controls.js";
import {colourOfTask} from "./day.js";

/** @type {[string, string][]} */
const WHERE = [
    ["home", "At home"],
    ["at", "At a place"],
    ["patrol", "On patrol"],
];

/** @type {[string, string][]} */
const HOW = [
    ["stays", "stays"],
    ["wander", "wanders"],
    ["asleep", "sleeps"],
];

/** With one space there is no need to name it, and a template then suits any. */
function spaceOnShow() {
    return (state.spaceIds?.length ?? 0) > 1 ? state.spaceId : undefined;
}

/** @param {Slot} task */
async function pickSpot(task) {
    const at = await pickPlace("Click where this is to happen");
    if (at && task.get()) task.merge({at, space: spaceOnShow()});
}

/** @param {Slot} task */
async function pickPatrol(task) {
    const patrol = [];
    for (let point; (point = await pickPlace(`Click point ${patrol.length + 1} of the patrol`));) {
        if (!task.get()?.patrol) return;
        patrol.push(point);
        task.merge({patrol: [...patrol], space: spaceOnShow()});
    }
}

/**
 * @param {Slot} task
 * @param {Vector} start is where a new place or patrol begins
 */
function wherePicker(task, start) {
    const {at, patrol} = task.get();
    const first = at ?? patrol?.[0] ?? start;
    const change = (/** @type {string} */ where) => {
        if (where === "home") task.merge({at: undefined, patrol: undefined, space: undefined});
        else if (where === "at") task.merge({at: first, patrol: undefined});
        else task.merge({at: undefined, patrol: [first], wander: undefined, asleep: undefined});
    };
    return picker(
        [...task.path, "where"],
        `${task.label} where`,
        patrol ? "patrol" : at ? "at" : "home",
        WHERE,
        change,
    );
}

/** @param {Slot} task */
function howPicker(task) {
    const {wander, asleep} = task.get();
    const change = (/** @type {string} */ how) =>
        task.merge({
            wander: how === "wander" ? 3 * unitsPerMetre() : undefined,
            asleep: how === "asleep" || undefined,
        });
    const chosen = asleep ? "asleep" : wander === undefined ? "stays" : "wander";
    return picker([...task.path, "how"], `${task.label} how`, chosen, HOW, change);
}

/** @param {Slot} task */
function spacePicker(task) {
    const space = task.part("space");
    /** @type {[string, string][]} */
    const choices = (state.spaceIds ?? []).map((id) => [id, `in ${id}`]);
    const change = (/** @type {string} */ id) => space.set(id || undefined);
    return picker(
        space.path,
        space.label,
        space.get() ?? "",
        [["", "in its home's space"], ...choices],
        change,
    );
}

/** @param {Slot} patrol */
function patrolRows(patrol) {
    const points = patrol.items(`${patrol.label} point`);
    return points.map((point) =>
        h("div.line", {}, vectorInput(point, "patrol"), points.length > 1 && removeButton(point)),
    );
}

/**
 * @param {Slot} task
 * @param {number} index
 * @param {Vector} start is where a new place or patrol begins
 */
export function taskCard(task, index, start) {
    const {at, patrol, space, wander} = task.get();
    const pick = patrol
        ? button("button", [...task.path, "pick"], "Draw on the map", () => pickPatrol(task))
        : button("button", [...task.path, "pick"], "Pick on the map", () => pickSpot(task));
    return h(
        "div.entry.task",
        {"--colour": colourOfTask(index), "data-place": JSON.stringify(task.path)},
        h(
            "div.line.when",
            {},
            timeInput(task.part("from")),
            nameInput(task.part("activity")),
            removeButton(task),
        ),
        h("div.line", {}, wherePicker(task, start), pick),
        at && h("div.line", {"data-key": "at"}, vectorInput(task.part("at"), "at")),
        ...(patrol ? patrolRows(task.part("patrol")) : []),
        (space || ((at || patrol) && spaceOnShow())) &&
            h("div.line", {"data-key": "space"}, spacePicker(task)),
        !patrol &&
            h(
                "div.line",
                {"data-key": "how"},
                h("span.dim", {}, "There it"),
                howPicker(task),
                wander !== undefined &&
                    numberInput(task.part("wander"), schemaOf("RoutineEntry", "wander"), "wander"),
            ),
        faultNote(task.fault),
    );
}
