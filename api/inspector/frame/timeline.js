/** The list of events, newest first, with its filters. */
/** @import {Entry} from "../base/feed.js" */
import {byId, h, onAction, render, renderOptions, roam} from "../base/dom.js";
import {entries, filterFeed, hasDropped, isFlooded} from "../base/feed.js";
import {count, number, words} from "../base/format.js";
import {choicesOf} from "../base/schema.js";
import {plain} from "../base/search.js";
import {on, state, update, view} from "../base/state.js";
import {emptyNote} from "../base/widgets.js";
import {reveal} from "../why/selection.js";
import {rowOf, wordsOf} from "./timeline_row.js";

/** How many rows are shown, and how many events are searched for words, until the user asks for more. */
const FIRST_REACH = {rows: 100, searched: 2000};

/** In a flood every row is new at each drawing, so only these few are made, to leave the map its time. */
const FLOOD_ROWS = 12;

const list = byId("events");
const type = byId("event-type", HTMLSelectElement);
const search = byId("event-search", HTMLInputElement);
const onlySelected = byId("event-selected", HTMLInputElement);
const hold = byId("event-hold", HTMLInputElement);

const reach = {...FIRST_REACH};

/** The entries to choose from, which stay as they are while `hold` is ticked. */
let held = [...entries];

/** Those up to the moment that is being looked at. */
function entriesSoFar() {
    const {at} = state;
    if (at === null) return held;
    return held.slice(0, held.findLastIndex((entry) => "time" in entry && entry.time <= at) + 1);
}

function mostRows() {
    const isLeftAlone = !hold.checked && !search.value && state.at === null;
    return isFlooded() && isLeftAlone && reach.rows === FIRST_REACH.rows ? FLOOD_ROWS : reach.rows;
}

/**
 * @param {string} text
 * @param {keyof typeof reach} further
 * @param {string} label
 */
function offer(text, further, label) {
    const attributes = {type: "button", "data-more": further, "data-row": true};
    return h("p.empty", {}, `${text} `, h("button.link", attributes, label));
}

/**
 * Says why the list ends where it does.
 * @param {Entry[]} all
 * @param {number} found
 * @param {boolean} hasWords
 */
function ending(all, found, hasWords) {
    const isCutShort = hasWords && all.length > reach.searched;
    const searched = `the newest ${number(reach.searched)} events`;
    if (found > mostRows()) {
        const total = isCutShort ? `${number(found)} that match in ${searched}` : count(found, "event");
        return offer(`These are the newest ${number(mostRows())} of ${total}.`, "rows", "Show more");
    }
    if (isCutShort)
        return offer(`No ${found > 0 ? "other " : ""}match in ${searched}.`, "searched", "Search further");
    if (hasDropped()) {
        const advice = "The filters by type and by selected actor reach further back.";
        return emptyNote(`This page keeps no earlier events. ${advice}`);
    }
    if (found > 0) return "seq" in all[0] && all[0].seq > 1 && emptyNote("npcd has nothing earlier to list.");
    if (hasWords || type.value || onlySelected.checked) return emptyNote("No event matches these filters.");
    return emptyNote(state.at === null ? "No events yet." : "No events up to this moment.");
}

/** An event's time leads back to that moment, if the user can look there. */
function offerMoments() {
    const recording = state.access?.role === "owner" ? state.world?.recording : undefined;
    for (const button of list.querySelectorAll("button")) {
        if (!button.dataset.time) continue;
        const time = Number(button.dataset.time);
        const isCovered = recording !== undefined && recording.since <= time && time <= recording.until;
        button.disabled = !isCovered;
        const title = isCovered ? "Look back at this moment" : "";
        if (button.title !== title) button.title = title;
    }
}

const redraw = view(["events", "at"], () => {
    if (!hold.checked) held = [...entries];
    const all = entriesSoFar();
    const wanted = plain(search.value).split(/\s+/).filter(Boolean);
    const isWanted = (/** @type {Entry} */ entry) =>
        "gap" in entry || wanted.every((word) => wordsOf(entry).includes(word));
    const found = wanted.length > 0 ? all.slice(-reach.searched).filter(isWanted) : all;
    const rows = found
        .slice(-mostRows())
        .reverse()
        .map((entry) =>
            "gap" in entry ? h("div.gap", {"data-key": `gap ${entry.key}`}, entry.gap) : rowOf(entry),
        );
    render(list, [...rows, ending(all, found.length, wanted.length > 0)]);
    offerMoments();
});

function startOver() {
    Object.assign(reach, FIRST_REACH);
    redraw();
}

function release() {
    hold.checked = false;
    startOver();
}

function refilter() {
    const actor = onlySelected.checked ? state.selectedId : "";
    if (filterFeed({type: type.value || undefined, actor: actor || undefined})) release();
}

/** @param {KeyboardEvent} event left and right move among the buttons of a row */
function moveInRow(event) {
    const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const row = event.target instanceof Element && event.target.closest(".event");
    if (!step || !row || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const buttons = [...row.querySelectorAll("button")];
    buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
}

view(["world", "access"], offerMoments);
view(["schemas"], () =>
    renderOptions(
        type,
        [
            ["", "All but paths"],
            ...choicesOf("EventType").map((name) => /** @type {[string, string]} */ ([name, words(name)])),
        ],
        type.value,
    ),
);
on(["selectedId"], refilter);
on(["worldId", "worldIsMissing"], release);
on(["identity"], () => {
    type.value = "";
    onlySelected.checked = false;
    refilter();
});
for (const control of [type, onlySelected]) control.addEventListener("change", refilter);
hold.addEventListener("change", redraw);
search.addEventListener("input", startOver);
list.addEventListener("keydown", moveInRow);
roam(list);
onAction(list, "actor", reveal);
onAction(list, "time", (time) => update({at: Number(time)}));
onAction(list, "more", (further) => {
    reach[/** @type {keyof typeof reach} */ (further)] *= 2;
    redraw();
});
