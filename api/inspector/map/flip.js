/**
 * Flips the map top to bottom. A world does not say whether its axes are left- or right-handed, so the map
 * mirrors some engines until it is flipped. The browser remembers the choice for each world.
 */
import {byId} from "../base/dom.js";
import {announce, on, state} from "../base/state.js";
import {camera} from "./camera.js";

const button = byId("flip");

function storageKey() {
    return `npcd-flipped:${location.pathname}:${state.worldId}`;
}

/** @param {boolean} isFlipped */
function show(isFlipped) {
    camera.upward = isFlipped ? -1 : 1;
    button.ariaPressed = String(isFlipped);
    announce("camera");
}

function recall() {
    try {
        show(localStorage.getItem(storageKey()) !== null);
    } catch {
        show(false); // The browser forbids storage.
    }
}

export function flip() {
    if (!state.worldId) return;
    const isFlipped = camera.upward > 0;
    show(isFlipped);
    try {
        if (isFlipped) localStorage.setItem(storageKey(), "true");
        else localStorage.removeItem(storageKey());
    } catch {
        // Without storage, the choice lasts until another world is opened.
    }
}

recall();
on(["worldId"], recall);
button.addEventListener("click", flip);
