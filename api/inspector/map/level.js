/** The walkable ground of the space's level, and the floor on show. It may be large, so it is read rarely. */
/** @import {Navmesh, Vector} from "../base/types.js" */
import {call, worldPath} from "../base/api.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, on, state, update} from "../base/state.js";
import {northAxis, unitsPerMetre} from "./camera.js";
import {Ground} from "./navmesh.js";
import {numberFloors} from "./storeys.js";

/** How far from walkable ground a point may be, and still take its height and floor from it. */
const NEARBY_METRES = 3;

export const level = {
    /** @type {Ground | null} */
    ground: null,
    /** Lowest first: 0 is the open ground, 1 is upstairs, and -1 a cellar. */
    floors: [0],
    /** The one on show. */
    floor: 0,
    /** How far the walkable ground keeps from walls. */
    agentRadius: 0,
};

let wanted = "";
let shown = "";

/** @param {Navmesh | null} navmesh */
function takeIn(navmesh) {
    level.ground = navmesh && new Ground(navmesh, northAxis(), unitsPerMetre());
    level.floors = level.ground ? numberFloors(level.ground, unitsPerMetre()) : [0];
    if (!level.floors.includes(level.floor)) level.floor = 0;
    update({navmesh});
}

const poll = new Poll(2000, async (signal) => {
    const id = state.space?.level;
    if (!isReady() || !id) return;
    const summary = await call(worldPath("levels", id), {signal});
    if (JSON.stringify(summary) === shown) return;
    level.agentRadius = summary.agent_radius;
    takeIn(await call(worldPath("levels", id, "navmesh"), {signal}));
    shown = JSON.stringify(summary);
});

/** Reads the level again, even if it seems to be the same. */
export function rereadLevel() {
    shown = "";
    poll.restart();
}

/** @param {number} floor */
export function showFloor(floor) {
    if (floor === level.floor) return;
    level.floor = floor;
    announce("navmesh");
}

/**
 * @param {number} x
 * @param {number} y
 */
function layersAbout(x, y) {
    return level.ground?.layersAbout(x, y, NEARBY_METRES * unitsPerMetre()) ?? [];
}

/**
 * The height of the ground that the map shows at a place, if there is any.
 * @param {number} x
 * @param {number} y
 */
export function shownHeightAt(x, y) {
    const layers = layersAbout(x, y);
    return (layers.findLast(({patch}) => patch.floor <= level.floor) ?? layers.at(0))?.height;
}

/**
 * The floor that a point is on.
 * @param {Vector} point
 */
export function floorOf(point) {
    if (level.floors.length === 1) return level.floor;
    const layers = layersAbout(point[0], point[northAxis()]);
    const knee = point[3 - northAxis()] + 0.6 * unitsPerMetre();
    return (layers.findLast(({height}) => height <= knee) ?? layers.at(0))?.patch.floor ?? 0;
}

on(["space"], () => {
    const id = state.space?.level ?? "";
    if (id === wanted) return;
    wanted = id;
    takeIn(null);
    rereadLevel();
});
