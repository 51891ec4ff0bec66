/** Paints what NPCs see and hear. */
/** @import {Fan, Viewer} from "./sight.js" */
/** @import {Mark} from "./marks.js" */
import {metres} from "../base/format.js";
import {INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {camera, northAxis, screenX, screenY, unitsPerMetre} from "./camera.js";
import {level} from "./level.js";
import {isOnShownFloor, markOf} from "./marks.js";
import {addNote} from "./paint_labels.js";
import {viewers} from "./sight.js";

/** Rays that were cast from farther off than this no longer say what the NPC sees. */
const STALE_METRES = 3;

/** The opacity of a cone's inside and of its edge. */
const STRENGTHS = {bystander: [0.05, 0], watcher: [0.12, 0.3], selected: [0.32, 0.65]};

/** @param {Mark} mark */
function headingOf({facing}) {
    return Math.atan2(facing[northAxis()], facing[0]);
}

/**
 * Adds a sector ahead of an NPC to a shape, less what is hidden.
 * Where a ray was stopped stays put as the NPC walks.
 * @param {Path2D} shape
 * @param {Mark} mark
 * @param {Fan} fan
 * @param {number} width in radians
 * @param {number} range
 */
function addSector(shape, mark, {x, y, lengths}, width, range) {
    const step = (2 * Math.PI) / lengths.length;
    const from = headingOf(mark) - width / 2;
    const first = Math.floor(from / step);
    for (let ray = first; ray <= Math.ceil((from + width) / step); ray++) {
        const angle = Math.max(from, Math.min(from + width, ray * step));
        const length = lengths.at(ray % lengths.length) ?? Infinity;
        const [startX, startY, reach] = length < range ? [x, y, length] : [mark.x, mark.y, range];
        const left = screenX(startX + reach * Math.cos(angle));
        const top = screenY(startY + reach * Math.sin(angle));
        if (ray === first) shape.moveTo(left, top);
        else shape.lineTo(left, top);
    }
    if (width < 2 * Math.PI) shape.lineTo(mark.left, mark.top);
    shape.closePath();
    return shape;
}

/**
 * The view, and round it the earshot, which walls cut off just the same.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewer} viewer
 * @param {Mark} mark
 * @param {Fan} fan
 */
function paintCone(context, {id, role, senses}, mark, fan) {
    const {fov, sight, earshot} = senses;
    const isAlert = state.watch?.watchers.some((watcher) => watcher.id === id && watcher.perceived);
    const colour = role === "selected" ? INK.sight : isAlert ? INK.noticed : INK.cone;
    const [inside, edge] = STRENGTHS[role];
    const glow = context.createRadialGradient(
        mark.left,
        mark.top,
        0,
        mark.left,
        mark.top,
        sight * camera.scale,
    );
    glow.addColorStop(0, colour);
    glow.addColorStop(1, `${colour}50`);

    const view = addSector(new Path2D(), mark, fan, fov, sight);
    const hearing = addSector(new Path2D(), mark, fan, 2 * Math.PI, earshot);
    Object.assign(context, {fillStyle: glow, strokeStyle: colour, lineWidth: 1});
    context.globalAlpha = senses.isLimited ? inside : inside / 3;
    context.fill(view);
    context.globalAlpha = inside / 4;
    context.fill(hearing);
    context.globalAlpha = edge;
    context.stroke(view);
    context.setLineDash([2, 3]);
    context.stroke(hearing);
    context.setLineDash([]);

    if (role !== "selected") return;
    if (senses.isLimited) noteRange("sees", mark, headingOf(mark), sight);
    noteRange("hears", mark, headingOf(mark) + Math.PI, earshot);
}

/**
 * @param {string} verb
 * @param {Mark} mark
 * @param {number} angle
 * @param {number} range
 */
function noteRange(verb, {x, y}, angle, range) {
    if (range * camera.scale < 30) return;
    const place = {left: screenX(x + range * Math.cos(angle)), top: screenY(y + range * Math.sin(angle))};
    addNote(`${verb} ${metres(range)}`, place, INK.sight, 0);
}

/**
 * As far as the level goes, if there is one.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} shape
 */
function paintWatched(context, shape) {
    context.save();
    if (level.ground) {
        const {west, east, south, north} = level.ground.bounds;
        const [left, right, top, bottom] = [screenX(west), screenX(east), screenY(north), screenY(south)].map(
            Math.round,
        );
        context.beginPath();
        context.rect(left, top, right - left, bottom - top);
        context.clip();
    }
    Object.assign(context, {fillStyle: INK.cone, globalAlpha: STRENGTHS.bystander[0]});
    context.fill(shape);
    context.restore();
}

/** @param {CanvasRenderingContext2D} context */
export function paintSight(context) {
    // One shape for all the bystanders, so that where their views overlap is no brighter.
    const watched = new Path2D();
    for (const viewer of viewers.values()) {
        const {id, fan} = viewer;
        const mark = markOf(id);
        if (!mark || !fan || !isOnShownFloor(mark)) continue;
        if (Math.hypot(mark.x - fan.x, mark.y - fan.y) > STALE_METRES * unitsPerMetre()) continue;
        if (viewer.role === "bystander")
            addSector(watched, mark, fan, viewer.senses.fov, viewer.senses.sight);
        else paintCone(context, viewer, mark, fan);
    }
    context.globalAlpha = 1;
    paintWatched(context, watched);
}
