/** Paints what NPCs are about: their targets, paths and last-known places, and whom witnesses are to tell. */
/** @import {Mark} from "./marks.js" */
import {words} from "../base/format.js";
import {colourOf, INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {Figure} from "./figure.js";
import {isShown} from "./layers.js";
import {isOnShownFloor, markOf} from "./marks.js";
import {MOST_SHAPED} from "./paint_actors.js";
import {addNote, keepClear, MOST_LABELLED, paintText, shortened} from "./paint_labels.js";
import {pixelOf, strokeArrowhead, strokeLine, traceCircle} from "./paint_shapes.js";

const MOST_LINES_IN_A_CROWD = 200;
const LOOK = colourOf("look_at");
const IDLE = colourOf("none");

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} witness
 * @param {Mark} guard
 * @param {boolean} isLabelled
 */
function paintWitness(context, witness, guard, isLabelled) {
    Object.assign(context, {strokeStyle: witness.colour, lineWidth: 1.5, globalAlpha: 0.9});
    strokeLine(context, witness, guard, [7, 4]);
    strokeArrowhead(context, witness, guard, 12);
    if (isLabelled) addNote(`to tell ${shortened(guard.actor.id)}`, witness, witness.colour, 13);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintTargetLines(context, marks) {
    const isCrowded = marks.length > MOST_SHAPED;
    let drawn = 0;
    for (const mark of marks) {
        // The colour tells of the action without a look at the actor, which in a crowd is slow.
        const isLook = mark.colour === LOOK;
        if (mark.colour === IDLE || (isCrowded && isLook) || !isOnShownFloor(mark)) continue;
        const {action, target} = mark.actor.state;
        const other = isShown(action === "report" ? "witnesses" : "targets") && markOf(target);
        if (!other) continue;
        if (isCrowded && ++drawn > MOST_LINES_IN_A_CROWD) break;
        if (action === "report") {
            paintWitness(context, mark, other, marks.length <= MOST_LABELLED);
            continue;
        }
        context.strokeStyle = colourOf(action);
        context.globalAlpha = isLook ? 0.2 : 0.7;
        context.lineWidth = isLook || marks.length > MOST_LABELLED ? 1 : 1.5;
        strokeLine(context, mark, other);
    }
    context.globalAlpha = 1;
}

/**
 * The way that a walker has still to go.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 */
export function paintPath(context, mark) {
    if (!(mark instanceof Figure && mark.isWalking && mark.path)) return;
    const pixels = mark.path.points.slice(mark.nextPoint).map(pixelOf);
    const isSelected = mark.actor.id === state.selectedId;
    context.strokeStyle = context.fillStyle = isSelected ? INK.selection : mark.colour;
    context.globalAlpha = isSelected ? 0.9 : 0.5;
    context.lineWidth = isSelected ? 2 : 1.5;
    // From the far end, so that the dots stay put as it walks.
    context.setLineDash([2, 4]);
    context.beginPath();
    for (const {left, top} of [...pixels.toReversed(), mark]) context.lineTo(left, top);
    context.stroke();
    context.setLineDash([]);
    traceCircle(context, pixels[pixels.length - 1], isSelected ? 3 : 2);
    context.fill();
    context.globalAlpha = 1;
}

/**
 * The place that an NPC is searching, looking into or going back to.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 */
export function paintPoint(context, mark) {
    const isSelected = mark.actor.id === state.selected?.id;
    const {point, action, reason} = (isSelected && state.selected ? state.selected : mark.actor).state;
    if (!point || (action === "look_at" && !isSelected)) return;
    const place = pixelOf(point);
    const colour = colourOf(action);
    Object.assign(context, {strokeStyle: colour, fillStyle: INK.ground, lineWidth: 1, globalAlpha: 0.45});
    strokeLine(context, mark, place, [4, 4]);
    context.globalAlpha = 1;
    traceCircle(context, place, 7);
    context.fill();
    context.stroke();
    paintText(context, action === "return" ? "·" : "?", place, colour);
    keepClear(place);
    if (isSelected && action && reason) addNote(words(`${action}: ${reason}`), place, colour);
}
