/** Paints the actors. The more there are in view, the less of each is shown. */
/** @import {Mark} from "./marks.js" */
/** @import {Vector} from "./types.js" */
import {isOnScreen, northAxis, screenAngle} from "./camera.js";
import {draft} from "./draft.js";
import {markOf} from "./marks.js";
import {colourOf, colourOfActor, INK, isDead} from "./palette.js";

const MOST_SHAPED = 600;
const MOST_LABELLED = 120;
const MOST_LINES = 400;
const LONGEST_LABEL = 28;
const LABEL_HEIGHT = 14;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} kind
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceShape(context, kind, x, y, radius) {
    context.beginPath();
    if (kind === "npc") {
        context.arc(x, y, radius, 0, 2 * Math.PI);
    } else if (kind === "player") {
        context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    } else {
        const reach = 1.25 * radius;
        context.moveTo(x, y - reach);
        context.lineTo(x + reach, y);
        context.lineTo(x, y + reach);
        context.lineTo(x - reach, y);
        context.closePath();
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {number} radius
 */
export function paintActor(context, {actor, left, top}, radius) {
    context.fillStyle = colourOfActor(actor);
    const facing = /** @type {Vector | undefined} */ (draft.get(actor.id)?.facing) ?? actor.facing;
    if (!isDead(actor) && (facing[0] !== 0 || facing[northAxis()] !== 0)) {
        const angle = screenAngle(facing);
        context.globalAlpha = 0.3;
        context.beginPath();
        context.moveTo(left, top);
        context.arc(left, top, 3.2 * radius, angle - 0.5, angle + 0.5);
        context.fill();
        context.globalAlpha = 1;
    }
    traceShape(context, actor.kind, left, top, radius);
    context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{left: number, top: number}} from
 * @param {{left: number, top: number}} to
 */
export function strokeLine(context, from, to) {
    context.beginPath();
    context.moveTo(from.left, from.top);
    context.lineTo(to.left, to.top);
    context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintTargetLines(context, marks) {
    const isCrowded = marks.length > MOST_SHAPED;
    let drawn = 0;
    for (const mark of marks) {
        const {action, target} = mark.actor.state;
        const isLook = action === "look_at";
        const other = !(isCrowded && isLook) && markOf(target);
        if (!other) continue;
        if (isCrowded && ++drawn > MOST_LINES) break;
        context.strokeStyle = colourOf(action);
        context.globalAlpha = isLook ? 0.3 : 0.8;
        context.lineWidth = isLook || marks.length > MOST_LABELLED ? 1 : 1.5;
        strokeLine(context, mark, other);
    }
    context.globalAlpha = 1;
}

/**
 * Dots, a colour at a time. The idle go first and the players last, so that a crowd can't hide what matters.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
function paintCrowd(context, marks) {
    const quiet = [INK.dead, colourOf("none"), colourOf("look_at")];
    const groups = new Map(quiet.map((colour) => [colour, /** @type {Mark[]} */ ([])]));
    const players = [];
    for (const mark of marks) {
        const colour = colourOfActor(mark.actor);
        if (colour === INK.player) players.push(mark);
        else if (!groups.get(colour)?.push(mark)) groups.set(colour, [mark]);
    }
    for (const [colour, group] of groups.set(INK.player, players)) {
        const size = (marks.length > 4000 ? 2 : 3) + (quiet.includes(colour) ? 0 : 1);
        context.fillStyle = colour;
        context.globalAlpha = quiet.includes(colour) ? 0.5 : 1;
        for (const {left, top} of group)
            context.fillRect(Math.round(left - size / 2), Math.round(top - size / 2), size, size);
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintActors(context, marks) {
    if (marks.length > MOST_SHAPED) paintCrowd(context, marks);
    else for (const mark of marks) paintActor(context, mark, marks.length > MOST_LABELLED ? 4 : 6);
}

/**
 * Text with a dark rim, to stand out from whatever is under it.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} left
 * @param {number} top
 * @param {string} colour
 */
export function paintText(context, text, left, top, colour) {
    context.lineWidth = 3;
    context.strokeStyle = INK.ground;
    context.strokeText(text, left, top);
    context.fillStyle = colour;
    context.fillText(text, left, top);
}

/**
 * Each label goes below its actor, or else above or beside it, wherever it covers no other label or actor.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 * @param {Mark[]} foremost labelled first, and in a crowd too
 */
export function paintLabels(context, marks, foremost) {
    const others = marks.length > MOST_LABELLED ? [] : marks;
    const taken = others.map(({left, top}) => ({left, top, halfWidth: 5}));
    const labelled = new Set();
    for (const mark of [...foremost, ...others]) {
        const {id} = mark.actor;
        if (labelled.has(id)) continue;
        labelled.add(id);
        const letters = [...id];
        const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : id;
        const halfWidth = context.measureText(text).width / 2 + 2;
        const places = [
            [0, 20],
            [0, -20],
            [halfWidth + 14, 0],
            [-halfWidth - 14, 0],
        ].map(([right, down]) => ({left: mark.left + right, top: mark.top + down, halfWidth}));
        const isForemost = foremost.includes(mark);
        const place =
            places
                .filter(
                    ({left, top}) =>
                        isOnScreen(left - halfWidth, top, 0) && isOnScreen(left + halfWidth, top, 0),
                )
                .find(({left, top}) =>
                    taken.every(
                        (other) =>
                            Math.abs(other.top - top) >= LABEL_HEIGHT ||
                            Math.abs(other.left - left) >= other.halfWidth + halfWidth,
                    ),
                ) ??
            (isForemost && places[0]);
        if (!place) continue;
        taken.push(place);
        paintText(context, text, place.left, place.top, isForemost ? INK.selection : INK.label);
    }
}
