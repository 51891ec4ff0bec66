/** How other modules use the map: to paint on it, to take its clicks, and to have a place picked on it. */
/** @import {ListedActor, Vector} from "../base/types.js" */
import {call, worldPath} from "../base/api.js";
import {byId, h} from "../base/dom.js";
import {INK} from "../base/palette.js";
import {vectorOf} from "../base/points.js";
import {announce, on, state, update} from "../base/state.js";
import {camera, groundX, groundY, northAxis, unitsPerMetre, withinWorld} from "./camera.js";
import {rereadLevel, shownHeightAt} from "./level.js";
import {nearestMark} from "./marks.js";
import {fitSpace} from "./scene.js";

const ARROWS = new Map([
    ["ArrowLeft", [-1, 0]],
    ["ArrowRight", [1, 0]],
    ["ArrowUp", [0, -1]],
    ["ArrowDown", [0, 1]],
]);

const canvas = byId("map");

/** @type {((context: CanvasRenderingContext2D) => void)[]} painted last. Announce "camera" to repaint. */
export const overlays = [paintCrosshair];

/** @typedef {(point: Vector, actor: ListedActor | undefined) => boolean} ClickTaker */

/** @type {ClickTaker[]} each is offered a click, the last first, and returns whether it took it */
export const clickTakers = [];

/** @type {{left: number, top: number, end: (point: Vector | null) => void} | null} the pick under way */
let pick = null;

/**
 * The point under a pixel, to about a centimetre, on the ground that is shown there. Away from any level,
 * it is as high as the nearest actor.
 * @param {number} left
 * @param {number} top
 */
export function groundAt(left, top) {
    const [x, y, up] = [groundX(left), groundY(top), 3 - northAxis()];
    const height = shownHeightAt(x, y) ?? nearestMark(left, top, Infinity)?.actor.position[up] ?? 0;
    const digits = Math.max(0, Math.round(2 - Math.log10(unitsPerMetre())));
    const point = vectorOf({x, y, height});
    return /** @type {Vector} */ (point.map((part) => withinWorld(Number(part.toFixed(digits)))));
}

/**
 * @param {number} left
 * @param {number} top
 * @param {ListedActor | undefined} actor
 */
export function offerClick(left, top, actor) {
    const point = groundAt(left, top);
    if (!pick) return clickTakers.toReversed().some((take) => take(point, actor));
    pick.end(point);
    return true;
}

/** Reads the space and its level again, and brings all of that into view. */
export async function showNewLevel() {
    if (state.spaceId) update({space: await call(worldPath("spaces", state.spaceId))});
    rereadLevel();
    fitSpace();
}

/** Ends any pick under way, as if the user had given up. */
export function cancelPick() {
    pick?.end(null);
}

export function isPicking() {
    return pick !== null;
}

/**
 * Has the user pick a place, with a click or with the arrows and Enter. It ends any pick under way.
 * @param {string} prompt as in "Click where the guard is to stand"
 * @returns {Promise<Vector | null>} null if the user gives up, or the world, space or time on show changes
 */
export function pickPlace(prompt) {
    cancelPick();
    const focused = document.activeElement;
    const stop = h("button", {type: "button"}, "Stop");
    const hint = h("span.dim", {}, ", or use the arrows and Enter. Esc ends it.");
    const banner = h("p", {id: "map-prompt", role: "status"}, h("span", {}, h("b", {}, prompt), hint), stop);
    stop.addEventListener("click", cancelPick);
    canvas.after(banner);
    canvas.focus();
    return new Promise((resolve) => {
        const end = (/** @type {Vector | null} */ point) => {
            pick = null;
            banner.remove();
            if (focused instanceof HTMLElement) focused.focus();
            announce("camera");
            resolve(point);
        };
        pick = {left: camera.width / 2, top: camera.height / 2, end};
        announce("camera");
    });
}

/**
 * @param {number} left
 * @param {number} top
 */
function moveCrosshair(left, top) {
    if (!pick) return;
    pick.left = Math.max(0, Math.min(camera.width, left));
    pick.top = Math.max(0, Math.min(camera.height, top));
    announce("camera");
}

/** @param {CanvasRenderingContext2D} context */
function paintCrosshair(context) {
    if (!pick) return;
    context.beginPath();
    context.arc(pick.left, pick.top, 8, 0, 2 * Math.PI);
    for (const [right, down] of ARROWS.values()) {
        context.moveTo(pick.left + 4 * right, pick.top + 4 * down);
        context.lineTo(pick.left + 16 * right, pick.top + 16 * down);
    }
    context.strokeStyle = INK.preview;
    context.lineWidth = 1.5;
    context.stroke();
}

/** @param {KeyboardEvent} event */
function steerPick(event) {
    if (!pick) return;
    const arrow = ARROWS.get(event.key);
    const pixels = event.shiftKey ? 2 : 20;
    if (event.key === "Escape") cancelPick();
    else if (event.target !== canvas) return;
    else if (event.key === "Enter") pick.end(groundAt(pick.left, pick.top));
    else if (arrow) moveCrosshair(pick.left + pixels * arrow[0], pick.top + pixels * arrow[1]);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
}

window.addEventListener("keydown", steerPick, {capture: true});
canvas.addEventListener("pointermove", ({offsetX, offsetY}) => moveCrosshair(offsetX, offsetY));
on(["identity", "worldId", "worldIsMissing", "spaceId", "at"], cancelPick);
