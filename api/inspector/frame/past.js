/**
 * The bar under the map, on which the owner of a recorded world scrubs back to an earlier moment. It is there
 * for everyone, so that the map and its buttons don't move under the pointer when the role becomes known.
 */
import {call, worldPath} from "../base/api.js";
import {byId, h, render, setText} from "../base/dom.js";
import {entries} from "../base/feed.js";
import {clock} from "../base/format.js";
import {colourOf} from "../base/palette.js";
import {refreshWorld} from "../base/session.js";
import {state, update, view} from "../base/state.js";
import {attempt} from "../base/toast.js";

const KEEP_SECONDS = 120;
const STEP_SECONDS = 0.1;
const MOST_TICKS = 200;

/** With nobody selected, only these decisions are marked on the track. */
const NOTABLE = ["fight", "flee", "uphold_law", "report", "investigate"];

/**
 * @param {string} id
 * @param {string} text
 * @param {string} title
 * @param {() => unknown} command
 */
function button(id, text, title, command) {
    const element = /** @type {HTMLButtonElement} */ (h("button", {id, type: "button", title}, text));
    element.addEventListener("click", command);
    return element;
}

const slider = /** @type {HTMLInputElement} */ (
    h("input", {id: "scrub", type: "range", step: "any", "aria-label": "The moment to look at"})
);
const ticks = h("div.ticks", {"aria-hidden": "true"});
const moment = h("span.moment");
const record = button("record", "Start recording", "Keep at least the last two minutes", startRecording);
const stop = button("stop-recording", "Stop recording", "And discard the recording", stopRecording);
const present = button("present", "Now", "Go back to the present", () => update({at: null}));
const invitation = h("div", {}, record, h("span.dim", {}, "to go to an earlier moment and ask why there."));
const scrubber = h(
    "div",
    {},
    button("earlier", "−1 s", "A second earlier", () => moveBy(-1)),
    button("later", "+1 s", "A second later", () => moveBy(1)),
    h("div.track", {}, ticks, slider),
    moment,
    present,
    stop,
);
const obstacle = h("span.dim", {});
byId("past").append(h("h2", {}, "Look back"), invitation, scrubber, obstacle);

/** While the thumb is held the track keeps its ends, so that it does not slide away under the pointer. */
let isHeld = false;

/** @param {number} time */
function goTo(time) {
    const recording = state.world?.recording;
    if (!recording) return;
    const isNow = !recording.full && time >= recording.until;
    const within = Math.min(Math.max(time, recording.since), recording.until);
    update({at: isNow ? null : Math.round(within * 1000) / 1000});
}

/** @param {number} seconds */
function moveBy(seconds) {
    if (state.at !== null || seconds < 0) goTo((state.at ?? state.world?.recording?.until ?? 0) + seconds);
}

async function startRecording() {
    const body = {keep_seconds: KEEP_SECONDS};
    await attempt("Could not start recording", () => call(worldPath("recording"), {method: "PUT", body}));
    refreshWorld();
}

async function stopRecording() {
    if (!confirm("Stop recording, and discard all that has been recorded?")) return;
    update({at: null});
    await attempt("Could not stop recording", () => call(worldPath("recording"), {method: "DELETE"}));
    refreshWorld();
}

/**
 * A mark for each change of mind, of those that the list of events has.
 * @param {number} since
 * @param {number} until
 */
function ticksBetween(since, until) {
    const {selectedId} = state;
    return entries
        .flatMap((entry) => ("gap" in entry || entry.type !== "action" ? [] : [entry]))
        .filter(({time}) => time >= since && time <= until)
        .filter(({actor, target, action = ""}) =>
            selectedId ? [actor, target].includes(selectedId) : NOTABLE.includes(action),
        )
        .slice(-MOST_TICKS)
        .map(({seq, time, action}) =>
            h("i", {
                "data-key": seq,
                "--share": ((time - since) / (until - since || 1)).toFixed(3),
                "--colour": colourOf(action),
            }),
        );
}

/** @param {{since: number, until: number, full: boolean}} recording */
function describe({since, until, full}) {
    if (state.at === null) return full ? `full at ${clock(until)}` : `last ${Math.floor(until - since)} s`;
    if (state.world?.time !== state.at) return `${clock(state.at)} …`;
    return full ? clock(state.at) : `${clock(state.at)}, ${Math.round(until - state.at)} s ago`;
}

const redraw = view(["world", "access", "at", "events", "selectedId"], () => {
    const recording = state.world?.recording;
    const hadFocus = byId("past").contains(document.activeElement);
    const role = state.world && state.access?.role;
    byId("past").dataset.past = String(state.at !== null);
    invitation.hidden = role !== "owner" || recording !== undefined;
    scrubber.hidden = role !== "owner" || !recording;
    obstacle.hidden = role === "owner";
    setText(obstacle, role ? "Only the world's owner can look back." : "Open a world to look back.");
    present.disabled = state.at === null;
    if (hadFocus && !document.activeElement?.matches("#past > :not([hidden]) :enabled"))
        (recording ? slider : record).focus();
    setText(moment, recording ? describe(recording) : "");
    if (isHeld) return;
    const {since = 0, until = 0} = recording ?? {};
    Object.assign(slider, {min: since, max: until, value: state.at ?? until});
    slider.ariaValueText = moment.textContent;
    render(ticks, recording ? ticksBetween(since, until) : []);
});

slider.addEventListener("input", () => {
    const isAtEnd = slider.valueAsNumber >= Number(slider.max);
    goTo(isAtEnd ? Infinity : slider.valueAsNumber);
});
slider.addEventListener("keydown", (event) => {
    const steps = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
    if (!steps) return;
    event.preventDefault();
    moveBy(steps * (event.shiftKey ? 1 : STEP_SECONDS));
});
slider.addEventListener("pointerdown", () => {
    isHeld = true;
});
for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => {
        isHeld = false;
        redraw();
    });
