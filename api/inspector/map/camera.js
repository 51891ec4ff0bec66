/**
 * Which part of the ground the map shows. The ground's axes are x, to the right, and whichever of y and z is
 * not the world's `up`, toward the top, or toward the bottom once flipped.
 */
/** @import {Vector} from "../base/types.js" */
import {announce, state} from "../base/state.js";

const COORDINATE_LIMIT = 1e9;
const MOST_PIXELS_PER_METRE = 2000;
const LEAST_SCALE = 1e-7;
const SMALLEST_FIT_METRES = 24;

/**
 * `x` and `y` are the centre on the ground, `scale` is pixels per game unit, and the size is in pixels.
 * `upward` is 1 where the second axis points up the screen, and -1 where it points down.
 */
export const camera = {x: 0, y: 0, scale: 1, width: 1, height: 1, upward: 1};

/** The index in a vector of the ground's second axis. */
export function northAxis() {
    return state.world?.up === "y" ? 2 : 1;
}

/**
 * The angle on the screen, clockwise from the right, at which a direction points.
 * @param {Vector} direction
 */
export function screenAngle(direction) {
    return Math.atan2(-camera.upward * direction[northAxis()], direction[0]);
}

export const RULE_UNITS_PER_METRE = 70;

export function unitsPerMetre() {
    return state.world?.units_per_metre ?? 1;
}

/** @param {number} x */
export function screenX(x) {
    return (x - camera.x) * camera.scale + camera.width / 2;
}

/** @param {number} y */
export function screenY(y) {
    return camera.upward * (camera.y - y) * camera.scale + camera.height / 2;
}

/** @param {number} left */
export function groundX(left) {
    return camera.x + (left - camera.width / 2) / camera.scale;
}

/** @param {number} top */
export function groundY(top) {
    return camera.y - (camera.upward * (top - camera.height / 2)) / camera.scale;
}

/** @param {number} coordinate */
export function withinWorld(coordinate) {
    return Math.max(-COORDINATE_LIMIT, Math.min(COORDINATE_LIMIT, coordinate));
}

/**
 * @param {number} x
 * @param {number} y
 */
export function centreOn(x, y, scale = camera.scale) {
    Object.assign(camera, {x: withinWorld(x), y: withinWorld(y), scale: allowedScale(scale)});
    announce("camera");
}

/** @param {number} scale */
function allowedScale(scale) {
    return Math.max(LEAST_SCALE, Math.min(MOST_PIXELS_PER_METRE / unitsPerMetre(), scale));
}

/**
 * Moves the view right and down by so many pixels.
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
    centreOn(camera.x + right / camera.scale, camera.y - (camera.upward * down) / camera.scale);
}

/**
 * Zooms, keeping what is under one pixel where it is.
 * @param {number} factor
 */
export function zoom(factor, left = camera.width / 2, top = camera.height / 2) {
    const scale = allowedScale(camera.scale * factor);
    const shift = 1 / camera.scale - 1 / scale;
    centreOn(
        camera.x + (left - camera.width / 2) * shift,
        camera.y - camera.upward * (top - camera.height / 2) * shift,
        scale,
    );
}

/**
 * @param {Vector[]} points
 * @param {number} share of the view that they are to fill
 */
export function fit(points, share) {
    const north = northAxis();
    let [left, right, bottom, top] =
        points.length > 0 ? [Infinity, -Infinity, Infinity, -Infinity] : [0, 0, 0, 0];
    for (const point of points) {
        left = Math.min(left, point[0]);
        right = Math.max(right, point[0]);
        bottom = Math.min(bottom, point[north]);
        top = Math.max(top, point[north]);
    }
    const least = SMALLEST_FIT_METRES * unitsPerMetre();
    const scale = Math.min(
        camera.width / Math.max(right - left, least),
        camera.height / Math.max(top - bottom, least),
    );
    centreOn((left + right) / 2, (bottom + top) / 2, share * scale);
}

/**
 * @param {number} left
 * @param {number} top
 * @param {number} margin in pixels; below 0, the point must be that far inside
 */
export function isOnScreen(left, top, margin) {
    return (
        left >= -margin && left <= camera.width + margin && top >= -margin && top <= camera.height + margin
    );
}

/** The view and a quarter as much on each side, at any height, as the option `box`. */
export function boxAroundView() {
    const north = northAxis();
    return [-1, 1]
        .flatMap((side) => {
            const corner = [0, side * COORDINATE_LIMIT, side * COORDINATE_LIMIT];
            corner[0] = camera.x + (side * 0.75 * camera.width) / camera.scale;
            corner[north] = camera.y + (side * 0.75 * camera.height) / camera.scale;
            return corner;
        })
        .join(",");
}

/**
 * The longest of 1, 2, 5, 10, 20... metres that fits in so many pixels, in game units.
 * @param {number} pixels
 */
export function roundLength(pixels) {
    const most = pixels / camera.scale / unitsPerMetre();
    const power = 10 ** Math.floor(Math.log10(most));
    return ([5, 2].find((step) => step * power <= most) ?? 1) * power * unitsPerMetre();
}
