/**
 * The list of the actors in view, or of those that a search finds anywhere in the world. It is also how the
 * keyboard and a screen reader reach them.
 */
/** @import {Found} from "../base/search.js" */
/** @import {ListedActor} from "../base/types.js" */
import {byId, h, onAction, render, roam, setText} from "../base/dom.js";
import {number} from "../base/format.js";
import {colourOfActor} from "../base/palette.js";
import {isReady, Poll} from "../base/poll.js";
import {doing, findActors, MOST_SEARCHED} from "../base/search.js";
import {on, select, state, view} from "../base/state.js";
import {attempt} from "../base/toast.js";
import {emptyNote, glyph, idText} from "../base/widgets.js";
import {visibleMarks} from "../map/marks.js";
import {scene} from "../map/scene.js";
import {reveal} from "../why/selection.js";

const PAGE = 100;

const search = byId("search", HTMLInputElement);
const list = byId("roster");

let mostRows = PAGE;

/** @type {{items: Found[], isWhole: boolean} | null} null until a search has been answered */
let results = null;

function isSearching() {
    return search.value.trim() !== "";
}

/** @returns {(ListedActor & {space?: string})[]} the best matches first; or players first, then by id */
function listed() {
    if (isSearching()) return results?.items ?? [];
    const actors = visibleMarks().map((mark) => mark.actor);
    return [
        ...actors.filter((actor) => actor.kind === "player"),
        ...actors.filter((actor) => actor.kind !== "player"),
    ];
}

/** @param {ListedActor & {space?: string}} actor */
function row(actor) {
    const {id, space = state.spaceId} = actor;
    return h(
        "button.row",
        {
            type: "button",
            tabindex: -1,
            title: id,
            "data-key": id,
            "data-row": true,
            "data-actor": id,
            "aria-current": id === state.selectedId && "true",
        },
        glyph(actor.kind, colourOfActor(actor)),
        idText(id),
        h("span.dim", {}, space === state.spaceId ? doing(actor) : `in ${space}`),
    );
}

/** @param {number} found */
function footnote(found) {
    if (!state.world) return "";
    if (isSearching()) {
        if (!results) return "Searching…";
        if (results.isWhole) return found > 0 ? "" : "No actor in this world matches.";
        return `Searched only the first ${number(MOST_SEARCHED)} by id. For another, enter its whole id.`;
    }
    if (!scene.isLoaded || state.world.actor_count === 0) return "";
    if (!scene.isWhole)
        return `The map has only the first ${number(scene.figures.size)} by id. Zoom in for all.`;
    return found > 0 ? "" : "Nobody is in view. Press F to fit the whole space.";
}

/** @param {number} found */
function tally(found) {
    if (isSearching()) return results ? `${number(found)} found` : "";
    return scene.isLoaded ? `${number(found)} in view` : "";
}

const redraw = view(["scene", "selectedId"], () => {
    const found = listed();
    const note = footnote(found.length);
    const more = {type: "button", "data-key": "", "data-more": true, "data-row": true};
    setText(byId("roster-count"), tally(found.length));
    render(list, [
        ...found.slice(0, mostRows).map(row),
        found.length > mostRows && h("button.show-more", more, `${number(found.length - mostRows)} more…`),
        note && emptyNote(note),
    ]);
});

const poll = new Poll(1000, async (signal) => {
    if (!isReady() || !isSearching()) return;
    const found = await findActors(search.value);
    signal.throwIfAborted();
    results = found;
    redraw();
});

function searchAfresh() {
    mostRows = PAGE;
    poll.restart();
    redraw();
}

/**
 * Selects the next actor of the list, or the one before.
 * @param {1 | -1} step
 */
export function selectNeighbour(step) {
    const found = listed();
    const at = found.findIndex((actor) => actor.id === state.selectedId);
    const next = found.at(at < 0 ? Math.min(step, 0) : (at + step) % found.length);
    if (next) (isSearching() ? reveal : select)(next.id);
}

async function revealBest() {
    const [text, worldId] = [search.value, state.worldId];
    let best = text;
    if (!scene.figures.has(text)) {
        const {items, isWhole} = await findActors(text);
        if (search.value !== text || state.worldId !== worldId || (isWhole && items.length === 0)) return;
        best = items[0]?.id ?? text;
    }
    reveal(best);
    if (document.activeElement === search) byId("map").focus();
}

on(["worldId", "worldIsMissing"], () => {
    results = null;
    searchAfresh();
});
roam(list);
onAction(list, "actor", reveal);
onAction(list, "more", () => {
    mostRows += PAGE;
    redraw();
});
search.addEventListener("input", () => {
    if (!isSearching()) results = null;
    searchAfresh();
});
search.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown") list.querySelector("button")?.focus();
    if (event.key === "Enter" && isSearching() && isReady()) attempt("Could not search", revealBest);
});
