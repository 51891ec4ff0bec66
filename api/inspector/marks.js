/** Where each actor is on the screen, with the draft's moves made. */
/** @import {Figure} from "./scene.js" */
/** @import {ListedActor, Vector} from "./types.js" */
import {isOnScreen, northAxis, screenX, screenY} from "./camera.js";
import {placedActors, positionOf} from "./draft.js";
import {scene} from "./scene.js";
import {announce, state} from "./state.js";

const PICK_RADIUS = 14;

/** @typedef {{actor: ListedActor, left: number, top: number}} Mark */

/** @type {{id: string, position: Vector, facing: Vector} | null} */
let pinned = null;

/**
 * Draws one actor here, whatever the daemon says of it. With null, lets it go.
 * @param {{id: string, position: Vector, facing: Vector} | null} pose
 */
export function pinActor(pose) {
    pinned = pose;
    announce("camera");
}

/** @param {ListedActor} actor */
function markAtRest(actor) {
    const position = positionOf(actor);
    return {actor, left: screenX(position[0]), top: screenY(position[northAxis()])};
}

/**
 * @param {Figure} figure
 * @returns {Mark}
 */
function markOfFigure({actor, x, y}) {
    if (actor.id === pinned?.id) return markAtRest({...actor, ...pinned});
    if (positionOf(actor) !== actor.position) return markAtRest(actor);
    return {actor, left: screenX(x), top: screenY(y)};
}

/** @returns {Mark[]} */
function placedMarks() {
    return placedActors().filter(({space}) => space === state.spaceId).map(markAtRest);
}

/** @param {string | undefined} id */
export function markOf(id) {
    const figure = id ? scene.figures.get(id) : undefined;
    return figure ? markOfFigure(figure) : placedMarks().find(({actor}) => actor.id === id);
}

/** Those in view. */
export function visibleMarks() {
    const marks = [...scene.figures.values()].map(markOfFigure).concat(placedMarks());
    return marks.filter((mark) => isOnScreen(mark.left, mark.top, PICK_RADIUS));
}

/**
 * @param {number} left
 * @param {number} top
 * @param {number} radius in pixels
 */
export function nearestMark(left, top, radius) {
    let nearest;
    let least = radius ** 2;
    for (const mark of visibleMarks()) {
        const square = (mark.left - left) ** 2 + (mark.top - top) ** 2;
        if (square < least) [nearest, least] = [mark, square];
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
