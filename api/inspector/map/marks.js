/** Where each actor is on the screen, with the draft's changes made. */
/** @import {ListedActor, Vector} from "../base/types.js" */
import {colourOfActor} from "../base/palette.js";
import {announce, state} from "../base/state.js";
import {draft, placedActors, positionOf} from "../draft/draft.js";
import {isOnScreen, northAxis, screenX, screenY} from "./camera.js";
import {worldTime} from "./clock.js";
import {floorOf, level} from "./level.js";
import {scene} from "./scene.js";

const PICK_RADIUS = 14;

/**
 * An actor as it is drawn: at (x, y) on the ground, and (left, top) on the screen. Most marks are the figures
 * themselves, and so change from frame to frame.
 * @typedef {{actor: ListedActor, x: number, y: number, left: number, top: number, facing: Vector,
 *     colour: string, floor: number}} Mark
 * @typedef {{id: string, position: Vector, facing: Vector}} Pose
 */

/** @type {Pose | null} */
let pinned = null;

/** @type {Map<string, Mark>} those that are not drawn as the daemon has them */
const posed = new Map();

/** @type {Mark[]} kept from frame to frame, to make no garbage */
const inView = [];

/**
 * Draws one actor here, whatever the daemon says of it, unless the draft moves it. With null, lets it go.
 * @param {Pose | null} wanted
 */
export function pinActor(wanted) {
    pinned = wanted;
    announce("camera");
}

/**
 * @param {ListedActor} actor
 * @param {Vector} position
 * @param {Vector} facing
 */
function pose(actor, position, facing) {
    const [x, y] = [position[0], position[northAxis()]];
    const [colour, floor] = [colourOfActor(actor), floorOf(position)];
    posed.set(actor.id, {actor, x, y, left: screenX(x), top: screenY(y), facing, colour, floor});
}

function poseAll() {
    posed.clear();
    for (const [id, {position, facing}] of draft) {
        const figure = scene.figures.get(id);
        if (figure && (position || facing))
            pose(figure.actor, positionOf(figure.actor), /** @type {Vector} */ (facing ?? figure.facing));
    }
    for (const actor of placedActors())
        if (actor.space === state.spaceId) pose(actor, actor.position, actor.facing);
    const actor = pinned && scene.figures.get(pinned.id)?.actor;
    if (pinned && actor && !draft.get(pinned.id)?.position)
        pose({...actor, ...pinned}, pinned.position, pinned.facing);
}

/** @param {Mark} mark */
function isInView({left, top}) {
    return isOnScreen(left, top, PICK_RADIUS);
}

/** Brings every mark up to this instant. The list of those in view is good until the next call. */
export function placeMarks() {
    const now = performance.now();
    const time = worldTime(now);
    let [count, isAnyWalking, isAnyGliding] = [0, false, false];
    poseAll();
    for (const figure of scene.figures.values()) {
        // A path says nothing of another moment in the past, so there a figure waits for its listing.
        if (state.at === null) figure.advance(time, now);
        figure.left = screenX(figure.x);
        figure.top = screenY(figure.y);
        isAnyWalking ||= figure.isWalking;
        isAnyGliding ||= figure.isGliding(now);
        if (isInView(figure) && !(posed.size > 0 && posed.has(figure.actor.id))) inView[count++] = figure;
    }
    for (const mark of posed.values()) if (isInView(mark)) inView[count++] = mark;
    inView.length = count;
    return {marks: inView, time, isAnyWalking, isAnyGliding};
}

/** Those in view: by id, and then those that the draft or a pin has placed. */
export function visibleMarks() {
    return placeMarks().marks.slice();
}

/**
 * As of the last frame.
 * @param {string | undefined} id
 * @returns {Mark | undefined}
 */
export function markOf(id) {
    return id ? (posed.get(id) ?? scene.figures.get(id)) : undefined;
}

/** @param {{floor: number}} mark */
export function isOnShownFloor({floor}) {
    return floor === level.floor;
}

/**
 * The mark nearest to a pixel. One on the floor on show goes before any other.
 * @param {number} left
 * @param {number} top
 * @param {number} radius in pixels
 */
export function nearestMark(left, top, radius) {
    let nearest;
    let least = Infinity;
    for (const mark of placeMarks().marks) {
        const square = (mark.left - left) ** 2 + (mark.top - top) ** 2;
        const rank = square + (isOnShownFloor(mark) ? 0 : PICK_RADIUS ** 2);
        if (square < radius ** 2 && rank < least) [nearest, least] = [mark, rank];
    }
    return nearest;
}

/**
 * The actor nearest to a pixel, if any is near.
 * @param {number} left
 * @param {number} top
 */
export function actorAt(left, top) {
    return nearestMark(left, top, PICK_RADIUS)?.actor;
}
