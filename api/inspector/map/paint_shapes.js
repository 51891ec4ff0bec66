/** The plain shapes that the map is drawn with. */
/** @import {Vector} from "../base/types.js" */
import {northAxis, screenX, screenY} from "./camera.js";

/** @typedef {{left: number, top: number}} Pixel */

/**
 * @param {Vector} point
 * @returns {Pixel}
 */
export function pixelOf(point) {
    return {left: screenX(point[0]), top: screenY(point[northAxis()])};
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} centre
 * @param {number} radius
 */
export function traceCircle(context, {left, top}, radius) {
    context.beginPath();
    context.arc(left, top, radius, 0, 2 * Math.PI);
}

/**
 * The outline that stands for a kind of actor.
 * @param {CanvasRenderingContext2D} context
 * @param {string} kind
 * @param {Pixel} centre
 * @param {number} radius
 */
export function traceShape(context, kind, centre, radius) {
    if (kind === "npc") return traceCircle(context, centre, radius);
    const {left, top} = centre;
    context.beginPath();
    if (kind === "player")
        return context.rect(left - 0.9 * radius, top - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    const reach = 1.25 * radius;
    context.moveTo(left, top - reach);
    context.lineTo(left + reach, top);
    context.lineTo(left, top + reach);
    context.lineTo(left - reach, top);
    return context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {number[]} dashes
 */
export function strokeLine(context, from, to, dashes = []) {
    context.setLineDash(dashes);
    context.beginPath();
    context.moveTo(from.left, from.top);
    context.lineTo(to.left, to.top);
    context.stroke();
    context.setLineDash([]);
}

/**
 * The head of an arrow from one pixel to another, which stops short by a gap.
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} from
 * @param {Pixel} to
 */
export function strokeArrowhead(context, from, to, gap = 0) {
    const angle = Math.atan2(to.top - from.top, to.left - from.left);
    const [left, top] = [to.left - gap * Math.cos(angle), to.top - gap * Math.sin(angle)];
    context.beginPath();
    context.moveTo(left - 8 * Math.cos(angle - 0.5), top - 8 * Math.sin(angle - 0.5));
    context.lineTo(left, top);
    context.lineTo(left - 8 * Math.cos(angle + 0.5), top - 8 * Math.sin(angle + 0.5));
    context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} centre
 * @param {number} reach
 */
export function strokeCross(context, {left, top}, reach) {
    for (const down of [-reach, reach])
        strokeLine(context, {left: left - reach, top: top - down}, {left: left + reach, top: top + down});
}
