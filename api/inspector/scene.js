/** The actors in and around the view, polled with few fields, and glided from one answer to the next. */
/** @import {ListedActor, Vector} from "./types.js" */
import {list, worldPath} from "./api.js";
import {boxAroundView, fit, northAxis, unitsPerMetre} from "./camera.js";
import {isLevelAwaited, level} from "./level.js";
import {isReady, Poll} from "./poll.js";
import {announce, on, state} from "./state.js";

const FIELDS = "kind,position,facing,health,dead,state.action,state.target,state.behaviour";
const MOST_ACTORS = 20_000;
const LONGEST_GLIDE_MS = 1000;
const TELEPORT_METRES = 30;

/**
 * An actor on the ground: at (x, y) now, on its way from (fromX, fromY) to its position.
 * @typedef {{actor: ListedActor, x: number, y: number, fromX: number, fromY: number}} Figure
 */

export const scene = {
    /** @type {Map<string, Figure>} by id, and in that order */
    figures: new Map(),
    isLoaded: false,
    /** False where the view holds more than MOST_ACTORS. */
    isWhole: true,
};

let wantsFit = true;
let arrivedAt = 0;
let glideMs = 0;

/**
 * Moves the figures to where they are at that time. Returns whether they have further to go.
 * @param {number} now
 */
export function glide(now) {
    const share = glideMs > 0 ? Math.min(1, Math.max(0, now - arrivedAt) / glideMs) : 1;
    const north = northAxis();
    for (const figure of scene.figures.values()) {
        figure.x = figure.fromX + (figure.actor.position[0] - figure.fromX) * share;
        figure.y = figure.fromY + (figure.actor.position[north] - figure.fromY) * share;
    }
    return share < 1;
}

/** @param {ListedActor[]} actors */
function takeIn(actors) {
    const north = northAxis();
    const farthest = TELEPORT_METRES * unitsPerMetre();
    const figures = new Map();
    let hasMoved = false;
    for (const actor of actors) {
        let [x, y] = [actor.position[0], actor.position[north]];
        const old = scene.figures.get(actor.id);
        const gap = old ? Math.abs(old.x - x) + Math.abs(old.y - y) : Infinity;
        if (old && gap < farthest && gap > farthest * 1e-6) {
            ({x, y} = old);
            hasMoved = true;
        }
        figures.set(actor.id, {actor, x, y, fromX: x, fromY: y});
    }
    const now = performance.now();
    glideMs = hasMoved ? Math.min(now - arrivedAt, LONGEST_GLIDE_MS) : 0;
    arrivedAt = now;
    scene.figures = figures;
}

/** The corners of the level and of the boxes. */
function sceneryCorners() {
    const corners = state.space?.boxes.flatMap((box) => [box.min, box.max]) ?? [];
    if (!level.ground) return corners;
    const {west, east, south, north} = level.ground.bounds;
    return corners.concat([
        [west, south, south],
        [east, north, north],
    ]);
}

const poll = new Poll(150, async (signal) => {
    if (!isReady() || !state.spaceId) return;
    const query = {space: state.spaceId, fields: FIELDS, box: wantsFit ? undefined : boxAroundView()};
    const {items, isWhole} = await list(worldPath("actors"), "actors", {query, signal}, MOST_ACTORS);
    if (wantsFit) {
        const points = items.map((actor) => /** @type {Vector} */ (actor.position));
        const all = level.ground || points.length === 0 ? points.concat(sceneryCorners()) : points;
        fit(all);
        wantsFit = all.length === 0 || isLevelAwaited();
    }
    takeIn(items);
    Object.assign(scene, {isLoaded: true, isWhole});
    announce("scene");
});

/** Brings the whole space into view. */
export function fitSpace() {
    wantsFit = true;
    poll.restart();
}

/** Leaves the view where it has been put, though the space is new. */
export function keepView() {
    wantsFit = false;
    poll.restart();
}

let shown = "";

// A world that is made again under its old name may have other axes and units.
on(["world", "worldId", "spaceId"], () => {
    const {world, spaceId} = state;
    const wanted = world ? JSON.stringify([world.id, world.up, world.units_per_metre, spaceId]) : "";
    if (wanted === shown) return;
    shown = wanted;
    Object.assign(scene, {figures: new Map(), isLoaded: false, isWhole: true});
    announce("scene");
    fitSpace();
});
