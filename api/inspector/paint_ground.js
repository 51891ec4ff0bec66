/** Paints what lies under the actors: the grid, the boxes and the wind. */
/** @import {Space} from "./types.js" */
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
 * @param {CanvasRenderingContext2D} context
 * @param {Space} space
 */
export function paintBoxes(context, {boxes}) {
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
    context.globalAlpha = 1;
    context.fillStyle = INK.boxEdge;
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
