/** Where each actor is on the screen, with the draft's moves made. */
/** @import {Figure} from "./scene.js" */
/** @import {ListedActor} from "./types.js" */
import {isOnScreen, northAxis, screenX, screenY} from "./camera.js";
import {draft, positionOf} from "./draft.js";
import {scene} from "./scene.js";

const PICK_RADIUS = 14;

/** @typedef {{actor: ListedActor, left: number, top: number}} Mark */

/**
 * @param {Figure} figure
 * @returns {Mark}
 */
function markOfFigure({actor, x, y}) {
    const position = draft.size > 0 ? positionOf(actor) : actor.position;
    if (position === actor.position) return {actor, left: screenX(x), top: screenY(y)};
    return {actor, left: screenX(position[0]), top: screenY(position[northAxis()])};
}

/** @param {string | undefined} id */
export function markOf(id) {
    const figure = id ? scene.figures.get(id) : undefined;
    return figure && markOfFigure(figure);
}

/** Those in view, by id. */
export function visibleMarks() {
    const marks = [];
    for (const figure of scene.figures.values()) {
        const mark = markOfFigure(figure);
        if (isOnScreen(mark.left, mark.top, PICK_RADIUS)) marks.push(mark);
    }
    return marks;
}

/**
 * The actor nearest to a pixel, if any is near.
 * @param {number} left
 * @param {number} top
 */
export function actorAt(left, top) {
    let nearest;
    let least = PICK_RADIUS ** 2;
    for (const mark of visibleMarks()) {
        const square = (mark.left - left) ** 2 + (mark.top - top) ** 2;
        if (square < least) [nearest, least] = [mark.actor, square];
    }
    return nearest;
}
