/**
 * Where a step takes the player. It is worked out here, on the level's walkable ground, so that a key moves
 * her in the very next frame however far away npcd is.
 */
/** @import {Patch} from "../map/navmesh.js" */
/** @import {Spot} from "../base/points.js" */
/** @import {Box, Vector} from "../base/types.js" */
import {call, worldPath} from "../base/api.js";
import {raised, spotOf, vectorOf} from "../base/points.js";
import {state} from "../base/state.js";
import {northAxis, unitsPerMetre} from "../map/camera.js";
import {level} from "../map/level.js";

/** In metres. No wall leaves a gap in the ground as narrow as a stride. */
const STRIDE = 0.08;
const RADIUS = 0.4;
const HEIGHT = 1.7;
const CLIMB = 0.9;
const NEAR = 2;

/**
 * @param {Patch} patch
 * @param {Spot} spot
 * @returns {Spot[]} the nearest point of each edge
 */
function edgePoints({xs, ys, heights}, {x, y}) {
    return xs.map((_, a) => {
        const b = (a + 1) % xs.length;
        const [dx, dy] = [xs[b] - xs[a], ys[b] - ys[a]];
        const share = Math.max(
            0,
            Math.min(1, ((x - xs[a]) * dx + (y - ys[a]) * dy) / (dx * dx + dy * dy || 1)),
        );
        return {
            x: xs[a] + share * dx,
            y: ys[a] + share * dy,
            height: heights[a] + share * (heights[b] - heights[a]),
        };
    });
}

/**
 * The nearest ground at about that height, which is what makes her slide along a wall. Away from any
 * level, the ground is flat.
 * @param {Spot} spot
 */
function ontoGround(spot) {
    const {ground} = level;
    if (!ground) return spot;
    const metre = unitsPerMetre();
    const isInReach = (/** @type {{height: number}} */ {height}) =>
        Math.abs(height - spot.height) <= CLIMB * metre;
    const layer = ground.layersAt(spot.x, spot.y).find(isInReach);
    if (layer) return {...spot, height: layer.height};

    let [nearest, least] = [spot, NEAR * metre];
    for (const point of ground.near(spot.x, spot.y, least).flatMap((patch) => edgePoints(patch, spot))) {
        const gap = Math.hypot(point.x - spot.x, point.y - spot.y);
        if (gap < least && isInReach(point)) [nearest, least] = [point, gap];
    }
    return nearest;
}

/**
 * How a spot lies to a door: how far outside it, or below 0 how deep inside; and the shortest way out.
 * @param {Box} door
 * @param {Spot} spot
 */
export function clearance({min, max, yaw = 0}, {x, y, height}) {
    const [low, high] = [spotOf(min), spotOf(max)];
    if (height >= high.height || height + HEIGHT * unitsPerMetre() <= low.height)
        return {gap: Infinity, x: 0, y: 0};
    const angle = ((northAxis() === 1 ? yaw : -yaw) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [dx, dy] = [x - (low.x + high.x) / 2, y - (low.y + high.y) / 2];
    const sides = [
        {x: cos, y: sin, half: (high.x - low.x) / 2},
        {x: -sin, y: cos, half: (high.y - low.y) / 2},
    ].map((axis) => {
        const offset = dx * axis.x + dy * axis.y;
        const sign = offset < 0 ? -1 : 1;
        return {gap: Math.abs(offset) - axis.half, x: sign * axis.x, y: sign * axis.y};
    });
    return sides[0].gap > sides[1].gap ? sides[0] : sides[1];
}

/**
 * @param {Spot} spot
 * @param {Box} door
 */
function outOfDoor(spot, door) {
    const {gap, x, y} = clearance(door, spot);
    const push = Math.max(0, RADIUS * unitsPerMetre() - gap);
    return {x: spot.x + push * x, y: spot.y + push * y, height: spot.height};
}

/**
 * How far a spot is above the polygon that it is on. Polygons follow a hill only roughly.
 * @param {Spot} spot
 */
function liftOf({x, y, height}) {
    const lifts = level.ground
        ?.layersAbout(x, y, NEAR * unitsPerMetre())
        .map((layer) => height - layer.height);
    return lifts?.sort((a, b) => Math.abs(a) - Math.abs(b)).at(0) ?? 0;
}

/**
 * Where she ends up on trying to go so far along the map's two axes.
 * @param {Vector} from
 * @param {number} dx
 * @param {number} dy
 */
export function slide(from, dx, dy) {
    const [metre, length, lift] = [unitsPerMetre(), Math.hypot(dx, dy), liftOf(spotOf(from))];
    let spot = spotOf(raised(from, -lift));
    const lifted = (/** @type {Spot} */ {x, y, height}) => ({x, y, height: height + lift});
    const doors = (state.space?.doors ?? []).filter(
        (door) => !door.open && clearance(door, spotOf(from)).gap < length + NEAR * metre,
    );
    const strides = Math.ceil(length / (STRIDE * metre));
    for (let done = 0; done < strides; done++) {
        const wanted = lifted({...spot, x: spot.x + dx / strides, y: spot.y + dy / strides});
        const next = ontoGround({...doors.reduce(outOfDoor, wanted), height: spot.height});
        if (doors.some((door) => clearance(door, lifted(next)).gap < 0)) break;
        spot = next;
    }
    return vectorOf(lifted(spot));
}

/**
 * Asks npcd how far the level's own surface is above a point.
 * @param {Vector} point
 */
export async function riseToSurface(point) {
    if (!state.space?.level) return 0;
    const body = {paths: [{from: point, to: point, space: state.spaceId}]};
    const [surface = point] = (await call(worldPath("queries"), {body})).paths[0].points;
    return spotOf(surface).height - spotOf(point).height;
}
