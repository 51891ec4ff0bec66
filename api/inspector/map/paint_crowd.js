/** Paints a crowd as dots, straight into pixels, which is several times as fast as a rectangle for each. */
/** @import {Mark} from "./marks.js" */
import {colourOf, INK} from "../base/palette.js";
import {camera} from "./camera.js";
import {isOnShownFloor} from "./marks.js";

const MOST_LARGE = 4000;
const [IDLE, LOOKING] = [colourOf("none"), colourOf("look_at")];

const sheet = new OffscreenCanvas(1, 1);
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
let image = new ImageData(1, 1);
let pixels = new Int32Array(image.data.buffer);

/** @type {Map<string, number>} */
const pixelsByColour = new Map();

/** @param {string} colour as in "#8793a5" */
function pixelOfColour(colour) {
    let pixel = pixelsByColour.get(colour);
    if (pixel === undefined) {
        const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
        [pixel] = new Int32Array(Uint8Array.of(...bytes, 255).buffer);
        pixelsByColour.set(colour, pixel);
    }
    return pixel;
}

/**
 * @param {Mark} mark
 * @param {string} colour
 * @param {number} size
 */
function putDot(mark, colour, size) {
    const {width, height} = camera;
    const left = Math.round(mark.left - size / 2) | 0;
    const top = Math.round(mark.top - size / 2) | 0;
    if (left < 0 || top < 0 || left + size > width || top + size > height) return;
    const pixel = pixelOfColour(colour);
    for (let y = top; y < top + size; y++)
        for (let x = left; x < left + size; x++) pixels[y * width + x] = pixel;
}

/**
 * The idle go first and the players last, so that a crowd can't hide what matters.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark[]} marks
 */
export function paintCrowd(context, marks) {
    const {width, height} = camera;
    if (image.width !== width || image.height !== height) {
        Object.assign(sheet, {width, height});
        image = new ImageData(width, height);
        pixels = new Int32Array(image.data.buffer);
    }
    pixels.fill(0);
    const size = marks.length > MOST_LARGE ? 2 : 3;
    const [busy, players] = /** @type {Mark[][]} */ ([[], []]);
    for (const mark of marks) {
        const {colour} = mark;
        if (!isOnShownFloor(mark)) putDot(mark, INK.otherFloor, size);
        else if (colour === IDLE || colour === LOOKING || colour === INK.dead) putDot(mark, colour, size);
        else (colour === INK.player ? players : busy).push(mark);
    }
    for (const mark of busy.concat(players)) putDot(mark, mark.colour, size + 1);

    pen.putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(sheet, 0, 0);
    context.imageSmoothingEnabled = true;
}
