/** Paints the actors. The more there are in view, the less of each is shown. */
/** @import {Mark} from "./marks.js" */
import {INK, isDead} from "../base/palette.js";
import {northAxis, screenAngle} from "./camera.js";
import {isOnShownFloor} from "./marks.js";
import {paintCrowd} from "./paint_crowd.js";
import {MOST_LABELLED, paintText} from "./paint_labels.js";
import {traceShape} from "./paint_shapes.js";
import {isAsleep} from "./senses.js";

export const MOST_SHAPED = 600;
const OTHER_FLOOR_ALPHA = 0.22;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {number} radius
 */
export function paintActor(context, mark, radius) {
    const {actor, left, top, facing} = mark;
    const alpha = isOnShownFloor(mark) ? 1 : OTHER_FLOOR_ALPHA;
    const isSleeping = !isDead(actor) && isAsleep(actor);
    context.fillStyle = mark.colour;
    if (!isDead(actor) && !isSleeping && (facing[0] !== 0 || facing[northAxis()] !== 0)) {
        const angle = screenAngle(facing);
        context.globalAlpha = 0.3 * alpha;
        context.beginPath();
        context.moveTo(left, top);
        context.arc(left, top, 3.2 * radius, angle - 0.5, angle + 0.5);
        context.fill();
    }
    context.globalAlpha = alpha;
    traceShape(context, actor.kind, mark, radius);
    context.fill();
    if (isSleeping) paintText(context, "z", {left: left + radius + 3, top: top - radius - 2}, INK.label);
    context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintActors(context, marks) {
    if (marks.length > MOST_SHAPED) paintCrowd(context, marks);
    else for (const mark of marks) paintActor(context, mark, marks.length > MOST_LABELLED ? 4 : 6);
}
