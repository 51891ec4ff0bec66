/** Folds the panels away, to leave the map more room. The browser remembers what the user chose. */
import {byId} from "../base/dom.js";
import {preference} from "../base/preferences.js";

/** The windows in which each panel is folded, until the user says otherwise. */
const CRAMPED = {
    actors: matchMedia("(700px < width <= 1180px)"),
    timeline: matchMedia("(700px < width <= 1180px) and (height <= 800px)"),
    details: matchMedia("not all"),
};

/** @typedef {keyof typeof CRAMPED} Panel */

/**
 * @param {Panel} panel
 * @param {boolean} isFolded
 */
function fold(panel, isFolded) {
    byId(panel).toggleAttribute("data-folded", isFolded);
    byId(`fold-${panel}`).ariaExpanded = String(!isFolded);
}

/** @param {Panel} panel */
function recall(panel) {
    const choice = preference("folded", panel).recall();
    fold(panel, choice === null ? CRAMPED[panel].matches : choice === "true");
}

/** @param {Panel} panel */
function toggle(panel) {
    const isFolded = !byId(panel).hasAttribute("data-folded");
    fold(panel, isFolded);
    preference("folded", panel).remember(String(isFolded));
}

/**
 * Opens a panel because something in it is needed. That is no choice of the user's, so it is not remembered.
 * @param {Panel} panel
 */
export function unfold(panel) {
    fold(panel, false);
}

for (const panel of /** @type {Panel[]} */ (Object.keys(CRAMPED))) {
    recall(panel);
    CRAMPED[panel].addEventListener("change", () => recall(panel));
    byId(`fold-${panel}`).addEventListener("click", () => toggle(panel));
}
