/**
 * Flips the map top to bottom. A world does not say whether its axes are left- or right-handed, so the map
 * mirrors some engines until it is flipped. The browser remembers the choice for each world.
 */
import {byId} from "../base/dom.js";
import {preference} from "../base/preferences.js";
import {announce, on, state} from "../base/state.js";
import {camera} from "./camera.js";

const button = byId("flip");

/** @param {boolean} isFlipped */
function show(isFlipped) {
    camera.upward = isFlipped ? -1 : 1;
    button.ariaPressed = String(isFlipped);
    announce("camera");
}

function recall() {
    show(Boolean(state.worldId && preference("flipped", state.worldId).recall()));
}

export function flip() {
    if (!state.worldId) return;
    const isFlipped = camera.upward > 0;
    show(isFlipped);
    preference("flipped", state.worldId).remember(isFlipped ? "true" : null);
}

recall();
on(["worldId"], recall);
button.addEventListener("click", flip);
