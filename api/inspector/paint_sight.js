/** Paints what NPCs see and hear. */
/** @import {Fan, Viewer} from "./map_sight.js" */
/** @import {Mark} from "./marks.js" */
import {camera, northAxis, screenX, screenY, unitsPerMetre} from "./camera.js";
import {metres} from "./format.js";
import {viewers} from "./map_sight.js";
import {isOnShownFloor, markOf} from "./marks.js";
import {addNote} from "./paint_labels.js";
import {INK} from "./palette.js";
import {state} from "./state.js";

/** Rays that were cast from farther off than this no longer say what the NPC sees. */
const STALE_METRES = 3;

/** The opacity of a cone's inside and of its edge. */
const STRENGTHS = {bystander: [0.06, 0], watcher: [0.13, 0.3], selected: [0.24, 0.55]};

/**
 * Makes a sector the context's path, less what is hidden. Where a ray was stopped stays put as the NPC walks.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {Fan} fan
 * @param {number} from an angle on the ground
 * @param {number} width
 * @param {number} range
 */
function traceSector(context, mark, {x, y, lengths}, from, width, range) {
    const step = (2 * Math.PI) / lengths.length;
    context.beginPath();
    if (width < 2 * Math.PI) context.moveTo(mark.left, mark.top);
    for (let ray = Math.floor(from / step); ray <= Math.ceil((from + width) / step); ray++) {
        const angle = Math.max(from, Math.min(from + width, ray * step));
        const length = lengths.at(ray % lengths.length) ?? Infinity;
        const [startX, startY, reach] = length < range ? [x, y, length] : [mark.x, mark.y, range];
        context.lineTo(screenX(startX + reach * Math.cos(angle)), screenY(startY + reach * Math.sin(angle)));
    }
    context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewer} viewer
 * @param {Mark} mark
 * @param {Fan} fan
 */
function paintCone(context, {id, role, senses}, mark, fan) {
    const {fov, sight, earshot} = senses;
    const heading = Math.atan2(mark.facing[northAxis()], mark.facing[0]);
    const isAlert = role === "watcher" && state.watch?.watchers.some((one) => one.id === id && one.perceived);
    const colour = isAlert ? INK.noticed : INK.sight;
    const [inside, edge] = STRENGTHS[role];
    const glow = context.createRadialGradient(mark.left, mark.top, 0, mark.left, mark.top, sight * camera.scale);
    glow.addColorStop(0, colour);
    glow.addColorStop(1, `${colour}${role === "bystander" ? "20" : "70"}`);

    traceSector(context, mark, fan, heading - fov / 2, fov, sight);
    Object.assign(context, {fillStyle: glow, strokeStyle: colour, lineWidth: 1, globalAlpha: inside});
    context.fill();
    if (edge === 0) return;
    context.globalAlpha = edge;
    context.stroke();

    traceSector(context, mark, fan, 0, 2 * Math.PI, earshot);
    Object.assign(context, {fillStyle: colour, globalAlpha: inside / 3});
    context.fill();
    context.globalAlpha = edge;
    context.setLineDash([2, 3]);
    context.stroke();
    context.setLineDash([]);

    if (role !== "selected") return;
    if (senses.isLimited) noteRange("sees", mark, heading, sight);
    noteRange("hears", mark, heading + Math.PI, earshot);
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

/** @param {CanvasRenderingContext2D} context */
export function paintSight(context) {
    for (const viewer of viewers.values()) {
        const {id, fan} = viewer;
        const mark = markOf(id);
        if (!mark || !fan || !isOnShownFloor(mark)) continue;
        if (Math.hypot(mark.x - fan.x, mark.y - fan.y) > STALE_METRES * unitsPerMetre()) continue;
        paintCone(context, viewer, mark, fan);
    }
    context.globalAlpha = 1;
}
