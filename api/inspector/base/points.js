/** Distances and boxes in the world, in game units. */
import {withinWorld} from "../map/camera.js";

/**
 * @param {number[]} from
 * @param {number[]} to
 */
export function span(from, to) {
    return Math.hypot(...from.map((value, axis) => value - to[axis]));
}

/**
 * As a query takes it.
 * @param {number[]} centre
 * @param {number} reach
 */
export function boxAround(centre, reach) {
    return [-reach, reach].flatMap((side) => centre.map((value) => withinWorld(value + side))).join(",");
}
