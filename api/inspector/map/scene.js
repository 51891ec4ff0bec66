/** The actors in and around the view. A crowd is listed with fewer fields, and less often. */
/** @import {Path} from "./figure.js" */
/** @import {ListedActor, Vector, WorldEvent} from "../base/types.js" */
import {call, isProblem, worldPath} from "../base/api.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, on, state} from "../base/state.js";
import {boxAroundView, camera, fit} from "./camera.js";
import {worldTime} from "./clock.js";
import {Figure} from "./figure.js";
import {floorOf} from "./level.js";

const CROWD_FIELDS = "kind,position,facing,health,dead,state.action,state.target,state.behaviour,state.path";
const FIELDS =
    `${CROWD_FIELDS},height,fov,view_range,hearing,visibility,asleep,suspended,incapacitated,` +
    "template,state.overrides,state.woken,state.routine,state.effects,state.point";

/** Few enough to be parsed between two frames. More than a page of actors is a crowd. */
const PAGE = 500;
const MOST_ACTORS = 20_000;

/** Events tell where walkers go, so a crowd of them is listed at no more than so many a second. */
const WALKERS_PER_SECOND = 5000;

export const scene = {
    /** @type {Map<string, Figure>} by id, and in that order */
    figures: new Map(),
    isLoaded: false,
    /** False where the view holds more than MOST_ACTORS. */
    isWhole: true,
};

let wantsFit = true;

/** @type {string | undefined} where the events that the figures have not heard begin */
let cursor;

/** The view that the actors were last listed for. */
let listedView = {...camera};

function isCrowded() {
    return scene.figures.size > PAGE;
}

/**
 * Lists the actors. A figure that is on the map already is brought up to date as soon as its page comes.
 * @param {AbortSignal} signal
 */
async function listFigures(signal) {
    const box = wantsFit ? undefined : boxAroundView();
    listedView = {...camera};
    /** @type {Map<string, Figure>} */
    const figures = new Map();
    let page, firstCursor;
    let walkers = 0;
    do {
        const fields = page || isCrowded() ? CROWD_FIELDS : FIELDS;
        const query = {space: state.spaceId, fields, box, limit: PAGE, page};
        const [askedAt, at] = [performance.now(), state.at];
        /** @type {{actors: ListedActor[], next?: string, cursor: string}} */
        const reply = await call(worldPath("actors"), {query, signal});
        const now = performance.now();
        const time = at ?? worldTime(now);
        for (const actor of reply.actors) {
            const figure = scene.figures.get(actor.id) ?? new Figure(actor);
            figure.update(actor, askedAt, time, now);
            figures.set(actor.id, figure);
            if (figure.path) walkers++;
        }
        page = reply.next;
        firstCursor ??= reply.cursor;
    } while (page && figures.size < MOST_ACTORS);
    return {figures, walkers, firstCursor, isWhole: !page};
}

/**
 * Fits the actors and the level; or if there are neither, the boxes. Returns whether there were any.
 * @param {Map<string, Figure>} figures
 * @param {AbortSignal} signal
 */
async function fitAll(figures, signal) {
    /** @type {Vector[]} */
    const points = [...figures.values()].map(({actor}) => actor.position);
    if (state.space?.level) {
        const {bounds} = await call(worldPath("levels", state.space.level), {signal});
        fit([...points, bounds.min, bounds.max], 0.92);
        return true;
    }
    const corners =
        points.length > 0 ? points : (state.space?.boxes.flatMap((box) => [box.min, box.max]) ?? []);
    fit(corners, 0.85);
    return corners.length > 0;
}

const listing = new Poll(150, async (signal) => {
    if (!isReady() || !state.spaceId) return undefined;
    const isSpaceAwaited = !state.space && (state.spaceIds?.includes(state.spaceId) ?? true);
    if (wantsFit && isSpaceAwaited) return 50;
    const {figures, walkers, firstCursor, isWhole} = await listFigures(signal);
    if (wantsFit) wantsFit = !(await fitAll(figures, signal));
    Object.assign(scene, {figures, isLoaded: true, isWhole});
    if (state.at === null) cursor ??= firstCursor;
    announce("scene");
    const isMostlyWalkers = walkers > Math.max(2 * PAGE, 0.9 * figures.size);
    return isMostlyWalkers ? (1000 * walkers) / WALKERS_PER_SECOND : undefined;
});

// A crowd's listing takes too long for walkers to turn on time, so their new paths come as events.
new Poll(100, async (signal) => {
    if (!isReady() || !isCrowded() || state.at !== null) cursor = undefined;
    if (!cursor) return;
    const query = {type: "path", space: state.spaceId, after: cursor, limit: 2 * PAGE};
    try {
        /** @type {{events: (WorldEvent & Path)[], cursor: string, more: boolean}} */
        const reply = await call(worldPath("events"), {query, signal});
        if (cursor !== query.after || state.at !== null) return;
        const now = performance.now();
        const time = worldTime(now);
        for (const event of reply.events) scene.figures.get(event.actor)?.follow(event, time, now);
        // A flood is left to the next listing.
        cursor = reply.more ? undefined : reply.cursor;
        if (reply.events.length > 0) announce("camera");
    } catch (error) {
        if (!isProblem(error, "cursor_expired")) throw error;
        cursor = undefined;
    }
});

/** Brings the whole space into view. */
export function fitSpace() {
    wantsFit = true;
    listing.restart();
}

/** Leaves the view where it has been put, though the space is new. */
export function keepView() {
    wantsFit = false;
    listing.restart();
}

// A crowd's next listing may be seconds away, which is too long to wait once the view has moved on.
on(["camera"], () => {
    if (!isCrowded()) return;
    const shift = Math.hypot(camera.x - listedView.x, camera.y - listedView.y) * camera.scale;
    const growth = camera.scale / listedView.scale;
    if (shift > Math.min(camera.width, camera.height) / 4 || growth < 0.7 || growth > 2) listing.hasten();
});

on(["navmesh"], () => {
    for (const figure of scene.figures.values()) figure.floor = floorOf(figure.actor.position);
});

let shown = "";

// A world that is made again under its old name may have other axes and units.
on(["world", "worldId", "spaceId"], () => {
    const {world, spaceId} = state;
    const wanted = world ? JSON.stringify([world.id, world.up, world.units_per_metre, spaceId]) : "";
    if (wanted === shown) return;
    shown = wanted;
    cursor = undefined;
    Object.assign(scene, {figures: new Map(), isLoaded: false, isWhole: true});
    announce("scene");
    fitSpace();
});
