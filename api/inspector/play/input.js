/** The keys and clicks of play. They are taken only during a session, and never from a field. */
/** @import {Session} from "./state.js" */
import {byId} from "../base/dom.js";
import {attempt} from "../base/toast.js";
import {hasDraft} from "../draft/draft.js";
import {cancelPick, clickTakers, groundAt} from "../map/tools.js";
import {ACTS, tryAct} from "./acts.js";
import {steering, walkTo} from "./motion.js";
import {stopPlaying} from "./session.js";
import {onSession, play, remark, standstill} from "./state.js";

/** By `code`, so that they keep their places on any layout. */
const WAYS = {
    up: ["KeyW", "ArrowUp"],
    left: ["KeyA", "ArrowLeft"],
    down: ["KeyS", "ArrowDown"],
    right: ["KeyD", "ArrowRight"],
};

const FIELDS = "input:not([type=checkbox]), select, textarea, dialog *";

/** Elsewhere the arrows move through a list or the tabs. */
const ARROWS_WALK_IN = "body, #map, #play *, #play-hud *";

/** Here Esc closes the list of layers. */
const OPEN_LAYERS = "#layers *, #show-layers[aria-expanded=true]";

const canvas = byId("map");

/** @type {Set<string>} */
const held = new Set();

/** @type {[number, number] | null} while it is over the map */
let pointer = null;

function steer(isHurried = false) {
    const pull = (/** @type {string[]} */ codes) => Number(codes.some((code) => held.has(code)));
    steering.right = pull(WAYS.right) - pull(WAYS.left);
    steering.up = pull(WAYS.up) - pull(WAYS.down);
    steering.isHurried = isHurried;
}

function letGo() {
    held.clear();
    steer();
}

/**
 * Returns whether the key was one of play's.
 * @param {Session} session
 * @param {KeyboardEvent} event
 */
function takeKey(session, {code, target, repeat, ctrlKey, metaKey, altKey}) {
    if (ctrlKey || metaKey || altKey || !(target instanceof Element) || target.matches(FIELDS)) return false;
    if (code.startsWith("Arrow") && !target.matches(ARROWS_WALK_IN)) return false;
    const act = ACTS.find(({key}) => code === `Key${key}`);
    if (Object.values(WAYS).flat().includes(code)) held.add(code);
    else if (code === "Escape" && !hasDraft() && !target.matches(OPEN_LAYERS)) stopPlaying();
    else if (!act) return false;
    else if (!repeat) tryAct(session, act, pointer ? groundAt(...pointer) : undefined);
    return true;
}

addEventListener(
    "keydown",
    (event) => {
        if (play.session && takeKey(play.session, event)) event.preventDefault();
        steer(event.shiftKey);
    },
    {capture: true},
);

addEventListener("keyup", (event) => {
    // macOS sends no keyup for a key that is released while Command is down.
    if (event.key === "Meta") held.clear();
    held.delete(event.code);
    steer(event.shiftKey);
});

addEventListener("blur", letGo);
canvas.addEventListener("pointermove", ({offsetX, offsetY}) => (pointer = [offsetX, offsetY]));
canvas.addEventListener("pointerleave", () => (pointer = null));

// A click on an actor is left to select it.
clickTakers.push((point, actor) => {
    const {session} = play;
    if (!session || actor) return false;
    if (standstill(session)) remark(session, standstill(session), true);
    else attempt("Could not find a way", () => walkTo(session, point));
    return true;
});

onSession(() => {
    letGo();
    cancelPick();
});
