/** How other modules use the map: to paint on it, and to have the user pick a place on it. */
/** @import {ListedActor, Vector} from "./types.js" */
import {camera, northAxis} from "./camera.js";

/** @type {((context: CanvasRenderingContext2D) => void)[]} painted last. Announce "camera" to repaint. */
export const overlays = [];

/** @typedef {(point: Vector, actor: ListedActor | undefined) => boolean} ClickTaker */

/** @type {ClickTaker[]} each is offered a click, the last first, and returns whether it took it */
export const clickTakers = [];

/**
 * The point of the ground under a pixel.
 * @param {number} left
 * @param {number} top
 */
export function groundAt(left, top) {
    /** @type {Vector} */
    const point = [camera.x + (left - camera.width / 2) / camera.scale, 0, 0];
    point[northAxis()] = camera.y - (camera.upward * (top - camera.height / 2)) / camera.scale;
    return point;
}

/**
 * @param {number} left
 * @param {number} top
 * @param {ListedActor | undefined} actor
 */
export function offerClick(left, top, actor) {
    return clickTakers.toReversed().some((take) => take(groundAt(left, top), actor));
}

/**
 * Waits for the next click on the map.
 * @param {string} _prompt as in "Click where the guard is to stand"
 * @returns {Promise<Vector | null>} null if the user gives up
 */
export function pickPlace(_prompt) {
    return new Promise((resolve) => clickTakers.push((point) => (clickTakers.pop(), resolve(point), true)));
}
