/** The map's canvas. It is painted only when something has changed or is moving. */
/** @import {Mark} from "./marks.js" */
import "./doors.js";
import "./floors.js";
import {byId} from "../base/dom.js";
import {INK} from "../base/palette.js";
import {announce, state, view} from "../base/state.js";
import {camera} from "./camera.js";
import {isTimePassing} from "./clock.js";
import {isShown} from "./layers.js";
import {level} from "./level.js";
import {isOnShownFloor, markOf, placeMarks} from "./marks.js";
import {paintNoises} from "./noises.js";
import {paintActors} from "./paint_actors.js";
import {paintPath, paintPoint, paintTargetLines} from "./paint_aims.js";
import {paintBoxes, paintDoors, paintGrid, paintLinks, paintWind} from "./paint_ground.js";
import {MOST_LABELLED, paintLabels} from "./paint_labels.js";
import {paintLevel} from "./paint_level.js";
import * as selection from "./paint_selection.js";
import {paintSight} from "./paint_sight.js";
import {overlays} from "./tools.js";

const canvas = byId("map", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {alpha: false}));
const font = `11px ${getComputedStyle(canvas).fontFamily}`;

function prepareCanvas() {
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, {font, textAlign: "center", textBaseline: "middle", lineJoin: "round"});
}

/**
 * @param {Mark} mark
 * @param {number} time
 */
function paintSelected(mark, time) {
    const opponents = state.explanation?.opponents ?? [];
    if (state.selected && isShown("names")) selection.noteEffects(mark, state.selected, time);
    if (isShown("targets")) selection.paintThreat(context, mark, opponents);
    if (isShown("places")) selection.paintLastSeen(context, opponents, time);
    if (state.selected && mark.actor.kind !== "player" && isShown("leash"))
        selection.paintLeash(context, state.selected);
    if (isShown("ranges")) selection.paintRanges(context, mark);
    if (isShown("sight")) selection.paintWatchers(context, mark);
}

/** Paints one frame. Returns whether the next would differ. */
export function paint() {
    prepareCanvas();
    const {marks, time, isAnyWalking, isAnyGliding} = placeMarks();
    const [selected, hovered] = [markOf(state.selectedId), markOf(state.hoveredId)];
    const foremost = [...new Set([selected, hovered])].filter((mark) => mark !== undefined);
    const few = marks.length > MOST_LABELLED ? [] : marks;
    const others = few.filter((mark) => isOnShownFloor(mark) && !foremost.includes(mark));

    paintGrid(context);
    if (level.ground && isShown("level")) paintLevel(context, level.ground);
    paintSight(context);
    if (state.space) {
        paintBoxes(context, state.space);
        if (isShown("doors")) paintDoors(context, state.space);
        if (isShown("links")) paintLinks(context, state.space);
        paintWind(context, state.space);
    }
    const isNoisy = isShown("noises") && paintNoises(context, time);
    if (selected) paintSelected(selected, time);
    paintTargetLines(context, marks);
    for (const mark of [...others, ...foremost]) {
        if (isShown("paths")) paintPath(context, mark);
        if (isShown("places")) paintPoint(context, mark);
    }
    paintActors(context, marks);
    if (hovered) selection.paintRing(context, hovered, INK.faint);
    if (selected) selection.paintRing(context, selected, INK.selection);
    selection.paintDraft(context, selected);
    paintLabels(context, foremost, isShown("names") ? others : []);
    for (const overlay of overlays) overlay(context);
    return isAnyGliding || ((isAnyWalking || isNoisy) && isTimePassing());
}

function measure() {
    camera.width = Math.max(1, canvas.clientWidth);
    camera.height = Math.max(1, canvas.clientHeight);
    announce("camera");
}

measure();
new ResizeObserver(measure).observe(canvas);
const repaint = view(
    [
        "camera",
        "scene",
        "space",
        "navmesh",
        "draft",
        "selectedId",
        "selected",
        "hoveredId",
        "explanation",
        "watch",
    ],
    () => paint() && repaint(),
);
