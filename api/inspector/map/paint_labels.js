/** Paints the map's words last, each where it covers no other word and no actor. */
/** @import {Mark} from "./marks.js" */
/** @import {Pixel} from "./paint_shapes.js" */
import {INK} from "../base/palette.js";
import {isOnScreen} from "./camera.js";

export const MOST_LABELLED = 120;
const LONGEST_ID = 28;
const LINE_HEIGHT = 13;

/** @typedef {Pixel & {text: string, colour: string, gap: number, isVital?: boolean}} Label */

/** @type {Label[]} what the painters of this frame have to say, the most important first */
const notes = [];

/** @type {Pixel[]} */
const spared = [];

/**
 * Has some words painted by a pixel, if there is room.
 * @param {string} text
 * @param {Pixel} pixel
 * @param {string} colour
 * @param {number} gap how far to keep from the pixel; with 0 they may cover it
 */
export function addNote(text, {left, top}, colour, gap = 8) {
    if (isOnScreen(left, top, 0)) notes.push({text, left, top, colour, gap});
}

/**
 * Keeps words off a small mark in this frame.
 * @param {Pixel} pixel
 */
export function keepClear(pixel) {
    spared.push(pixel);
}

/** @param {string} id */
export function shortened(id) {
    const letters = [...id];
    return letters.length > LONGEST_ID ? `${letters.slice(0, LONGEST_ID - 1).join("")}…` : id;
}

/**
 * Text with a dark rim, to stand out from whatever is under it.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Pixel} centre
 * @param {string} colour
 */
export function paintText(context, text, {left, top}, colour) {
    context.lineWidth = 3;
    context.strokeStyle = `${INK.ground}c0`;
    context.strokeText(text, left, top);
    context.fillStyle = colour;
    context.fillText(text, left, top);
}

/**
 * Below the pixel, or else above or beside it, or a line or two farther off.
 * @param {Label} label
 * @param {number} halfWidth
 */
function placesFor({left, top, gap}, halfWidth) {
    const down = gap && gap + LINE_HEIGHT / 2;
    const offsets = [
        [0, down],
        [0, -down],
        [halfWidth + gap, 0],
        [-halfWidth - gap, 0],
    ];
    for (const lines of gap === 0 || gap > 12 ? [1, 2] : [])
        offsets.push([0, down + lines * LINE_HEIGHT], [0, -down - lines * LINE_HEIGHT]);
    return offsets.map(([x, y]) => ({left: left + x, top: top + y, halfWidth}));
}

/**
 * Paints the names of the foremost, then the notes, and then the names of the others.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} foremost
 * @param {Mark[]} others
 */
export function paintLabels(context, foremost, others) {
    const nameOf = (/** @type {Mark} */ {actor, left, top}) => ({text: shortened(actor.id), left, top});
    /** @type {Label[]} */
    const labels = [
        ...foremost.map((mark) => ({...nameOf(mark), colour: INK.selection, gap: 13, isVital: true})),
        ...notes.splice(0),
        ...others.map((mark) => ({...nameOf(mark), colour: INK.name, gap: 10})),
    ];
    const taken = [...foremost, ...others, ...spared.splice(0)].map(({left, top}) => ({
        left,
        top,
        halfWidth: 5,
    }));
    for (const label of labels) {
        const halfWidth = context.measureText(label.text).width / 2 + 2;
        const places = placesFor(label, halfWidth);
        const free = places.find(
            ({left, top}) =>
                isOnScreen(left - halfWidth, top, 0) &&
                isOnScreen(left + halfWidth, top, 0) &&
                taken.every(
                    (other) =>
                        Math.abs(other.top - top) >= LINE_HEIGHT - 0.01 ||
                        Math.abs(other.left - left) >= other.halfWidth + halfWidth,
                ),
        );
        const place = free ?? (label.isVital && places[0]);
        if (!place) continue;
        taken.push(place);
        paintText(context, label.text, place, label.colour);
    }
}
