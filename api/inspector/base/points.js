/** Points, distances and boxes in the world, in game units. */
/** @import {Vector} from "./types.js" */
import {northAxis, withinWorld} from "../map/camera.js";

/** @typedef {{x: number, y: number, height: number}} Spot a point in the map's axes */

/**
 * @param {Vector} point
 * @returns {Spot}
 */
export function spotOf(point) {
    return {x: point[0], y: point[northAxis()], height: point[3 - northAxis()]};
}

/**
 * @param {Spot} spot
 * @returns {Vector}
 */
export function vectorOf({x, y, height}) {
    return northAxis() === 1 ? [x, y, height] : [x, height, y];
}

/**
 * @param {Vector} point
 * @param {number} rise
 */
export function raised(point, rise) {
    const spot = spotOf(point);
    return vectorOf({...spot, height: spot.height + rise});
}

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
