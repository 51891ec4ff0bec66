/** Paints the actors. The more there are in view, the less of each is shown. */
/** @import {Mark} from "./marks.js" */
import {northAxis, screenAngle} from "./camera.js";
import {isAsleep} from "./map_senses.js";
import {isOnShownFloor} from "./marks.js";
import {MOST_LABELLED, paintText} from "./paint_labels.js";
import {traceShape} from "./paint_shapes.js";
import {colourOf, INK, isDead} from "./palette.js";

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

const QUIET = [INK.dead, colourOf("none"), colourOf("look_at")];

/**
 * The corners of a crowd's dots, by colour, kept from frame to frame to make no garbage. The idle go first,
 * so that they can't hide what matters.
 * @type {Map<string, {corners: number[], length: number}>}
 */
const dots = new Map([INK.otherFloor, ...QUIET].map((colour) => [colour, {corners: [], length: 0}]));

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} smallest
 */
function paintDots(context, colour, smallest) {
    const group = dots.get(colour);
    if (!group) return;
    const isQuiet = colour === INK.otherFloor || QUIET.includes(colour);
    const size = smallest + (isQuiet ? 0 : 1);
    context.fillStyle = colour;
    for (let at = 0; at < group.length; at += 2)
        context.fillRect(group.corners[at] - (size >> 1), group.corners[at + 1] - (size >> 1), size, size);
    group.length = 0;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
function paintCrowd(context, marks) {
    for (const mark of marks) {
        const colour = isOnShownFloor(mark) ? mark.colour : INK.otherFloor;
        let group = dots.get(colour);
        if (!group) dots.set(colour, (group = {corners: [], length: 0}));
        group.corners[group.length++] = Math.round(mark.left);
        group.corners[group.length++] = Math.round(mark.top);
    }
    const smallest = marks.length > 4000 ? 2 : 3;
    for (const colour of dots.keys()) if (colour !== INK.player) paintDots(context, colour, smallest);
    paintDots(context, INK.player, smallest);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintActors(context, marks) {
    if (marks.length > MOST_SHAPED) paintCrowd(context, marks);
    else for (const mark of marks) paintActor(context, mark, marks.length > MOST_LABELLED ? 4 : 6);
}
