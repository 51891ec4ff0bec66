/** The tab of a routine: the selected NPC's, or a template's. */
/** @import {Slot} from "./slot.js" */
/** @import {Actor, Vector} from "../base/types.js" */
import {byId, h} from "../base/dom.js";
import {announce, on, state} from "../base/state.js";
import {emptyNote, idText} from "../base/widgets.js";
import {draft, entered, INHERIT, keyOf, propose} from "../draft/draft.js";
import {CLOCK} from "../draft/update.js";
import {camera} from "../map/camera.js";
import {groundAt, overlays} from "../map/tools.js";
import {actorSlot, originOf, selectedActor, templateIdOf, templateSlot} from "./actor.js";
import {catalogue, idsOf} from "./catalogue.js";
import {button, faultNote, picker} from "./controls.js";
import {dayStrip, paintTasks, timetable} from "./day.js";
import {faultOfField} from "./field.js";
import {focusOn, open, opened, pane} from "./pane.js";
import {hasTwins, listChecks} from "./slot.js";
import {taskCard} from "./task.js";

const MS_IN_HOUR = 3_600_000;

/** @returns {{routine: Slot, npc?: Actor} | null} */
function subject() {
    const template = opened.routineOf && catalogue("templates").find(({id}) => id === opened.routineOf);
    if (template) return {routine: templateSlot(template, "routine")};
    const npc = selectedActor();
    return npc && npc.kind !== "player" ? {routine: actorSlot(npc, "routine"), npc} : null;
}

/** @param {Actor} npc */
function homeOf(npc) {
    return /** @type {Vector} */ (draft.get(npc.id)?.home ?? npc.home ?? npc.position);
}

function subjectPicker() {
    /** @type {[string, string][]} */
    const templates = idsOf("templates").map((id) => [id, `template ${id}`]);
    const chosen = templates.some(([id]) => id === opened.routineOf) ? opened.routineOf : "";
    const change = (/** @type {string} */ id) => open({routineOf: id});
    const actor = state.selectedId || "the selected NPC";
    return h(
        "label.line",
        {},
        "The day of",
        picker(["", "whose"], "Whose routine", chosen, [["", actor], ...templates], change),
    );
}

/**
 * Says whether the routine is the template's, and offers the other way.
 * @param {Actor} npc
 */
function heritage(npc) {
    const [origin, change] = [originOf(npc, "routine"), entered(npc.id, "routine")];
    const template = templateIdOf(npc);
    if (origin === "own" && change !== INHERIT) {
        const inherit = () => propose(npc.id, "routine", INHERIT);
        return h(
            "p.dim.help",
            {},
            "This is its own. ",
            button("button.link", [npc.id, "inherit"], "Use its template's", inherit),
        );
    }
    if (change !== INHERIT && (origin !== "template" || change)) return null;
    const link = button("button.link", [npc.id, "template"], idText(template), () =>
        open({routineOf: template}),
    );
    return h("p.dim.help", {}, "This is from the template ", link, ". An edit here gives it one of its own.");
}

/**
 * An NPC that its game moves stands still without that game, whatever its routine.
 * @param {Actor} npc
 */
function moverNote(npc) {
    const mover = actorSlot(npc, "moved_by");
    if (mover.get() === "npcd") return null;
    const hand = button("button.link", [npc.id, "walk"], "Let npcd move it", () => mover.set("npcd"));
    return h("p.dim.help", {"data-key": "mover"}, "It walks only if its game moves it. ", hand);
}

/**
 * Adds a task in the middle of the longest one.
 * @param {Slot} routine
 */
function addTask(routine) {
    const [longest] = timetable(routine.get()).sort((a, b) => b.hours - a.hours);
    const middle = longest ? longest.from + longest.hours / 2 : 8;
    const from = (!longest || longest.hours > 2 ? Math.round(middle) : middle) % 24;
    focusOn(JSON.stringify([...routine.path, String(routine.get().length)]));
    routine.append({from, activity: longest ? "rest" : "work"});
}

function draw() {
    const {routine, npc} = subject() ?? {};
    if (!routine) {
        const reason = selectedActor() ? "A player has no routine. " : "";
        return [subjectPicker(), emptyNote(`${reason}Select an NPC, or choose a template, to plan its day.`)];
    }
    const start = npc ? homeOf(npc) : groundAt(camera.width / 2, camera.height / 2);
    const tasks = routine.items("task");
    const body = h(
        "div",
        {"data-field": "routine", "data-place": keyOf(routine.path[0], "routine")},
        tasks.length > 0
            ? dayStrip(routine, Number(draft.get(CLOCK)?.hour ?? state.world?.hour))
            : emptyNote("It has no routine. Each task lasts until the next begins."),
        !tasks.some((task) => task.fault) && faultNote(faultOfField(routine)),
        h("div", {"data-key": "tasks"}, ...tasks.map((task, index) => taskCard(task, index, start))),
        h(
            "div.actions",
            {"data-key": "add"},
            button("button", [...routine.path, "add"], "Add a task", () => addTask(routine)),
        ),
    );
    return [subjectPicker(), npc && heritage(npc), body, npc && tasks.length > 0 && moverNote(npc)];
}

/** @param {CanvasRenderingContext2D} context */
function paint(context) {
    const {routine, npc} = (state.tabId === "tab-routine" && state.schemas && subject()) || {};
    if (!routine) return;
    paintTasks(context, routine.get(), ({at, patrol, space}) => {
        if ((space || npc?.space || state.spaceId) !== state.spaceId) return [];
        return patrol ?? (at ? [at] : npc ? [homeOf(npc)] : []);
    });
}

listChecks.set(
    "routine",
    (tasks) =>
        hasTwins(tasks, ({from}) => Math.round(from * MS_IN_HOUR) % (24 * MS_IN_HOUR)) &&
        "Two tasks begin at the same time.",
);
overlays.push(paint);
on(["tabId", "templates"], () => announce("camera"));
on(["selectedId"], () => state.selectedId && open({routineOf: ""}));
const container = h("div", {id: "routine"});
byId("pane-routine").append(container);
pane(container, "routine", ["selected", "selectedId", "world"], draw);
