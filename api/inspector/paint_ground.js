/** Paints what lies under the actors: the grid, the boxes, the doors and the wind. */
/** @import {Box, Space} from "./types.js" */
import {camera, northAxis, roundLength, screenAngle, screenX, screenY} from "./camera.js";
import {INK} from "./palette.js";

const WIND_SPACING = 110;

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
    for (const [along, across] of [[-dx, -dy], [dx, -dy], [dx, dy], [-dx, dy]])
        context.lineTo(screenX(x + cos * along - sin * across), screenY(y + sin * along + cos * across));
    context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintBoxes(context, space) {
    // Most boxes are not turned, and rectangles are far quicker to paint than paths.
    const boxes = space.boxes.filter((box) => !box.yaw);
    const turned = space.boxes.filter((box) => box.yaw);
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
export function paintDoors(context, {doors = []}) {
    context.fillStyle = context.strokeStyle = INK.door;
    context.lineWidth = 1;
    for (const door of doors) {
        traceBox(context, door);
        context.globalAlpha = door.open ? 0.6 : 1;
        if (!door.open) context.fill();
        context.stroke();
    }
    context.globalAlpha = 1;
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
