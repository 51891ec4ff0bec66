/** Paints what lies under the actors: the grid, the boxes, the doors, the links and the wind. */
/** @import {Box, Space, Vector} from "../base/types.js" */
import {metres} from "../base/format.js";
import {INK} from "../base/palette.js";
import {draftedDoors} from "../draft/draft.js";
import {
    camera,
    isOnScreen,
    northAxis,
    roundLength,
    screenAngle,
    screenX,
    screenY,
    unitsPerMetre,
} from "./camera.js";
import {floorOf, level} from "./level.js";
import {addNote, shortened} from "./paint_labels.js";
import {pixelOf, strokeArrowhead, strokeLine, traceCircle} from "./paint_shapes.js";

const WIND_SPACING = 110;
const MOST_NAMED = 12;

/** @type {WeakMap<Vector, number>} the floors of the space's corners, until the space is read again */
const floors = new WeakMap();

/** @param {Vector} point */
function isOnShownFloor(point) {
    if (level.floors.length === 1) return true;
    if (!floors.has(point)) floors.set(point, floorOf(point));
    return floors.get(point) === level.floor;
}

/**
 * Fills a rectangle's part of the screen, at least a pixel each way.
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} right
 * @param {number} bottom
 */
function fillClipped(context, left, top, right, bottom) {
    if (right < 0 || bottom < 0 || left > camera.width || top > camera.height) return;
    const [x, y] = [Math.round(Math.max(left, 0)), Math.round(Math.max(top, 0))];
    context.fillRect(
        x,
        y,
        Math.max(1, Math.round(Math.min(right, camera.width)) - x),
        Math.max(1, Math.round(Math.min(bottom, camera.height)) - y),
    );
}

/** @param {CanvasRenderingContext2D} context */
export function paintGrid(context) {
    const {width, height} = camera;
    context.fillStyle = INK.ground;
    context.fillRect(0, 0, width, height);

    const step = roundLength(120) * camera.scale;
    const [originX, originY] = [screenX(0), screenY(0)];
    context.fillStyle = INK.grid;
    for (let x = originX % step; x < width; x += step) fillClipped(context, x, 0, x, height);
    for (let y = originY % step; y < height; y += step) fillClipped(context, 0, y, width, y);
    context.fillStyle = INK.axis;
    fillClipped(context, originX, 0, originX, height);
    fillClipped(context, 0, originY, width, originY);
}

/**
 * Makes a box's outline the context's path.
 * @param {CanvasRenderingContext2D} context
 * @param {Box} box
 */
function traceBox(context, {min, max, yaw = 0}) {
    const north = northAxis();
    // A positive yaw turns x toward y where z is up, but z toward x where y is.
    const angle = ((north === 1 ? yaw : -yaw) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [x, y] = [(min[0] + max[0]) / 2, (min[north] + max[north]) / 2];
    const [dx, dy] = [max[0] - x, max[north] - y];
    context.beginPath();
    for (const [along, across] of [
        [-dx, -dy],
        [dx, -dy],
        [dx, dy],
        [-dx, dy],
    ])
        context.lineTo(screenX(x + cos * along - sin * across), screenY(y + sin * along + cos * across));
    context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintBoxes(context, space) {
    // Most boxes are not turned, and rectangles are far quicker to paint than paths.
    const boxes = space.boxes.filter((box) => !box.yaw && isOnShownFloor(box.min));
    const turned = space.boxes.filter((box) => box.yaw && isOnShownFloor(box.min));
    const north = northAxis();
    /** @type {("min" | "max")[]} */
    const [upper, lower] = camera.upward > 0 ? ["max", "min"] : ["min", "max"];
    // All the insides go first, so that a floor or a roof can't hide the edges of the walls.
    context.fillStyle = INK.box;
    context.globalAlpha = 0.6;
    for (const box of boxes) {
        const [top, bottom] = [screenY(box[upper][north]), screenY(box[lower][north])];
        fillClipped(context, screenX(box.min[0]), top, screenX(box.max[0]), bottom);
    }
    for (const box of turned) {
        traceBox(context, box);
        context.fill();
    }
    context.globalAlpha = context.lineWidth = 1;
    context.fillStyle = context.strokeStyle = INK.boxEdge;
    for (const box of turned) {
        traceBox(context, box);
        context.stroke();
    }
    for (const box of boxes) {
        const [left, right] = [screenX(box.min[0]), screenX(box.max[0])];
        const [top, bottom] = [screenY(box[upper][north]), screenY(box[lower][north])];
        fillClipped(context, left, top, right, top);
        if (right - left < 2 && bottom - top < 2) continue;
        fillClipped(context, left, bottom, right + 1, bottom);
        fillClipped(context, left, top, left, bottom);
        fillClipped(context, right, top, right, bottom);
    }
}

/**
 * A shut door is solid, and an open one a faint outline.
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintDoors(context, {id: spaceId, doors = []}) {
    const shown = doors.filter(({min, max}) => {
        const reach = Math.hypot(max[0] - min[0], max[northAxis()] - min[northAxis()]) * camera.scale;
        return isOnScreen(screenX(min[0]), screenY(min[northAxis()]), reach + 2) && isOnShownFloor(min);
    });
    for (const door of shown) {
        const drafted = draftedDoors(spaceId).find(({id}) => id === door.id);
        const isOpen = drafted?.open ?? door.open;
        const colour = drafted ? INK.preview : INK.door;
        Object.assign(context, {fillStyle: colour, strokeStyle: colour, lineWidth: isOpen ? 1 : 2});
        traceBox(context, door);
        if (!isOpen) context.fill();
        context.stroke();
        if (shown.length > MOST_NAMED) continue;
        const [from, to] = [pixelOf(door.min), pixelOf(door.max)];
        const middle = {left: (from.left + to.left) / 2, top: (from.top + to.top) / 2};
        const gap = Math.hypot(to.left - from.left, to.top - from.top) / 2 + 2;
        if (gap > 8) addNote(`${shortened(door.id)}, ${isOpen ? "open" : "shut"}`, middle, colour, gap);
    }
}

/**
 * A ring where a link begins, and an arrow to where it ends. One that leaves the space or the floor says so.
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintLinks(context, {id: spaceId, links = []}) {
    Object.assign(context, {strokeStyle: INK.link, lineWidth: 1.5});
    const notes = [];
    for (const {from, to, space = spaceId} of links) {
        const [start, end] = [pixelOf(from), pixelOf(to)];
        const isWithin = space === spaceId;
        if (!isOnShownFloor(from) && !(isWithin && isOnShownFloor(to))) continue;
        traceCircle(context, start, 4);
        context.stroke();
        if (isWithin) {
            strokeLine(context, start, end);
            strokeArrowhead(context, start, end);
        } else {
            traceCircle(context, start, 8);
            context.stroke();
        }
        if (!isOnScreen(start.left, start.top, 0)) continue;
        const rise = to[3 - northAxis()] - from[3 - northAxis()];
        if (!isWithin) notes.push({text: `to ${shortened(space)}`, start});
        else if (Math.abs(rise) >= unitsPerMetre())
            notes.push({text: `${rise > 0 ? "up" : "down"} ${metres(Math.abs(rise))}`, start});
    }
    if (notes.length <= MOST_NAMED) for (const {text, start} of notes) addNote(text, start, INK.link, 10);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintWind(context, {wind}) {
    const speed = Math.hypot(wind[0], wind[northAxis()]);
    if (speed === 0) return;
    const [dx, dy] = [Math.cos(screenAngle(wind)), Math.sin(screenAngle(wind))];
    const half = 5 + 9 * Math.min(speed, 1.5);
    context.strokeStyle = INK.wind;
    context.lineWidth = 1;
    context.globalAlpha = 0.22;
    for (let x = WIND_SPACING / 2; x < camera.width; x += WIND_SPACING) {
        for (let y = WIND_SPACING / 2; y < camera.height; y += WIND_SPACING) {
            const [tipX, tipY] = [x + dx * half, y + dy * half];
            context.beginPath();
            context.moveTo(x - dx * half, y - dy * half);
            context.lineTo(tipX, tipY);
            context.moveTo(tipX - 5 * dx + 3 * dy, tipY - 5 * dy - 3 * dx);
            context.lineTo(tipX, tipY);
            context.lineTo(tipX - 5 * dx - 3 * dy, tipY - 5 * dy + 3 * dx);
            context.stroke();
        }
    }
    context.globalAlpha = 1;
}
