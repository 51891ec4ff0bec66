/** The list of the actors in view, which is also how the keyboard and a screen reader reach them. */
/** @import {ListedActor} from "./types.js" */
import {byId, h, onAction, render, roam, setText} from "./dom.js";
import {number, words} from "./format.js";
import {visibleMarks} from "./marks.js";
import {colourOfActor, isDead} from "./palette.js";
import {scene} from "./scene.js";
import {reveal} from "./selection.js";
import {select, state, view} from "./state.js";
import {emptyNote, glyph, idText} from "./widgets.js";

const MOST_ROWS = 100;

const search = byId("search", HTMLInputElement);
const list = byId("roster");

/** @param {ListedActor} actor */
function status(actor) {
    return isDead(actor) ? "dead" : (actor.state.behaviour ?? words(actor.state.action ?? "player"));
}

/** Players first, then by id. */
function matches() {
    const wanted = search.value.trim().toLowerCase();
    const found = visibleMarks()
        .map((mark) => mark.actor)
        .filter(
            (actor) =>
                !wanted || `${actor.id}\n${actor.kind}\n${status(actor)}`.toLowerCase().includes(wanted),
        );
    return [
        ...found.filter((actor) => actor.kind === "player"),
        ...found.filter((actor) => actor.kind !== "player"),
    ];
}

/** @param {ListedActor} actor */
function row(actor) {
    const {id} = actor;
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
        h("span.dim", {}, status(actor)),
    );
}

/** @param {number} found */
function footnote(found) {
    if (!scene.isLoaded) return "";
    if (!scene.isWhole)
        return `The map has only the first ${number(scene.figures.size)} by id. Zoom in for all.`;
    if (found > MOST_ROWS) return `${number(found - MOST_ROWS)} more. Search, or zoom in.`;
    if (found > 0) return "";
    return search.value
        ? "No match in view. Press Enter to look for this id in the whole world."
        : "Nobody is in view. Press F to fit the whole space.";
}

const redraw = view(["scene", "selectedId"], () => {
    const found = matches();
    const note = footnote(found.length);
    setText(byId("roster-count"), scene.isLoaded ? `${number(found.length)} in view` : "");
    render(list, [...found.slice(0, MOST_ROWS).map(row), note && emptyNote(note)]);
});

/**
 * Selects the next actor of the list, or the one before.
 * @param {1 | -1} step
 */
export function selectNeighbour(step) {
    const found = matches();
    const at = found.findIndex((actor) => actor.id === state.selectedId);
    const next = found.at(at < 0 ? Math.min(step, 0) : (at + step) % found.length);
    if (next) select(next.id);
}

roam(list);
onAction(list, "actor", reveal);
search.addEventListener("input", redraw);
search.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown") list.querySelector("button")?.focus();
    if (event.key !== "Enter" || !search.value) return;
    reveal(scene.figures.has(search.value) ? search.value : (matches()[0]?.id ?? search.value));
    byId("map").focus();
});
