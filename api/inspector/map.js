/** The map's canvas. It is painted only when something has changed or is gliding. */
import {camera} from "./camera.js";
import {byId} from "./dom.js";
import {overlays} from "./map_tools.js";
import {markOf, visibleMarks} from "./marks.js";
import {paintActors, paintLabels, paintTargetLines} from "./paint_actors.js";
import {paintBoxes, paintDoors, paintGrid, paintWind} from "./paint_ground.js";
import {paintLevel} from "./paint_level.js";
import {paintDraft, paintRangeLabels, paintRanges, paintRing, paintWatchers} from "./paint_selection.js";
import {INK} from "./palette.js";
import {glide} from "./scene.js";
import {announce, state, view} from "./state.js";

const canvas = byId("map", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {alpha: false}));
const font = `11px ${getComputedStyle(canvas).fontFamily}`;

/** Paints one frame. Returns whether the next would differ. */
export function paint() {
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, {font, textAlign: "center", textBaseline: "middle", lineJoin: "round"});

    const isGliding = glide(performance.now());
    const marks = visibleMarks();
    const selected = markOf(state.selectedId);
    const hovered = markOf(state.hoveredId);

    paintGrid(context);
    if (state.navmesh) paintLevel(context, state.navmesh);
    if (state.space) {
        paintBoxes(context, state.space);
        paintDoors(context, state.space);
        paintWind(context, state.space);
    }
    if (selected) {
        paintRanges(context, selected);
        paintWatchers(context, selected);
    }
    paintTargetLines(context, marks);
    paintActors(context, marks);
    if (selected) paintRangeLabels(context, selected);
    paintDraft(context, selected);
    if (hovered) paintRing(context, hovered, INK.faint);
    if (selected) paintRing(context, selected, INK.selection);
    paintLabels(
        context,
        marks,
        [selected, hovered].filter((mark) => mark !== undefined),
    );
    for (const overlay of overlays) overlay(context);
    return isGliding;
}

function measure() {
    camera.width = Math.max(1, canvas.clientWidth);
    camera.height = Math.max(1, canvas.clientHeight);
    announce("camera");
}

measure();
new ResizeObserver(measure).observe(canvas);
const repaint = view(
    ["camera", "scene", "space", "navmesh", "draft", "selectedId", "hoveredId", "explanation", "watch"],
    () => paint() && repaint(),
);
