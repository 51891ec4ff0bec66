/**
 * Paints a level as a plan: its walkable ground, lighter where it is higher, and the walls and drops at its
 * edge. That goes into a picture larger than the view, which serves for many frames.
 */
/** @import {Bounds, Ground, Patch} from "./navmesh.js" */
import {INK} from "../base/palette.js";
import {announce} from "../base/state.js";
import {camera, groundX, groundY, screenX, screenY, unitsPerMetre} from "./camera.js";
import {level} from "./level.js";

const LEAST_METRES_PER_SHADE = 0.3;
const WALL_METRES = 0.5;
const MARGIN_PIXELS = 300;

/** A level of more patches than this is stretched during a zoom, and painted again when that rests. */
const MOST_PAINTED_AT_ONCE = 1500;
const REST_MS = 150;

const picture = new OffscreenCanvas(1, 1);

/** What the picture shows. (x, y) is the ground at its top left corner. */
let pictured = {ground: /** @type {Ground | null} */ (null), key: "", scale: 0, x: 0, y: 0};
let zoomed = {scale: 0, at: 0};

/**
 * @param {number} margin in pixels
 * @returns {Bounds}
 */
function boundsOfView(margin) {
    const [a, b] = [groundY(-margin), groundY(camera.height + margin)];
    return {
        west: groundX(-margin),
        east: groundX(camera.width + margin),
        south: Math.min(a, b),
        north: Math.max(a, b),
    };
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Patch[]} patches
 */
function paintEdges(pen, patches) {
    const edges = new Path2D();
    for (const {xs, ys, outerEdges} of patches) {
        for (const from of outerEdges) {
            const to = (from + 1) % xs.length;
            edges.moveTo(screenX(xs[from]), screenY(ys[from]));
            edges.lineTo(screenX(xs[to]), screenY(ys[to]));
        }
    }
    // Walkers keep their radius from a wall, so the wall itself begins about that far beyond the edge.
    const verge = 0.75 * level.agentRadius * camera.scale;
    const wall = Math.max(0.5, WALL_METRES * unitsPerMetre() * camera.scale);
    pen.lineCap = verge > 1 ? "round" : "butt";
    Object.assign(pen, {strokeStyle: INK.wall, lineWidth: 2 * (verge + wall)});
    pen.stroke(edges);
    Object.assign(pen, {strokeStyle: INK.verge, lineWidth: 2 * verge});
    if (verge > 0.5) pen.stroke(edges);
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Ground} ground
 * @param {Patch[]} patches of one floor
 */
function paintFloor(pen, {lowest, highest}, patches) {
    paintEdges(pen, patches);
    const step = Math.max(
        (highest - lowest) / (INK.levels.length - 1),
        LEAST_METRES_PER_SHADE * unitsPerMetre(),
    );
    // A shape for each shade, so that no seams show within it.
    const shapes = INK.levels.map(() => new Path2D());
    for (const {xs, ys, heights} of patches) {
        // By its lowest corner, since a patch that begins on a ramp may reach far over the ground below.
        const shape = shapes[Math.round((Math.min(...heights) - lowest) / step)];
        shape.moveTo(screenX(xs[0]), screenY(ys[0]));
        for (let corner = 1; corner < xs.length; corner++)
            shape.lineTo(screenX(xs[corner]), screenY(ys[corner]));
    }
    shapes.forEach((shape, shade) => {
        pen.fillStyle = INK.levels[shade];
        pen.fill(shape);
    });
}

/**
 * @param {Ground} ground
 * @param {string} key
 */
function paintPicture(ground, key) {
    pictured = {ground, key, scale: camera.scale, x: groundX(-MARGIN_PIXELS), y: groundY(-MARGIN_PIXELS)};
    picture.width = Math.round((camera.width + 2 * MARGIN_PIXELS) * devicePixelRatio);
    picture.height = Math.round((camera.height + 2 * MARGIN_PIXELS) * devicePixelRatio);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(MARGIN_PIXELS, MARGIN_PIXELS);
    const patches = ground.within(boundsOfView(MARGIN_PIXELS + 2 * level.agentRadius * camera.scale));
    // From any other floor, the open ground shows faintly, for one's bearings.
    if (level.floor !== 0) {
        paintFloor(
            pen,
            ground,
            patches.filter(({floor}) => floor === 0),
        );
        Object.assign(pen, {globalCompositeOperation: "destination-out", fillStyle: "#000000a8"});
        pen.fillRect(
            -MARGIN_PIXELS,
            -MARGIN_PIXELS,
            camera.width + 2 * MARGIN_PIXELS,
            camera.height + 2 * MARGIN_PIXELS,
        );
        pen.globalCompositeOperation = "source-over";
    }
    paintFloor(
        pen,
        ground,
        patches.filter(({floor}) => floor === level.floor),
    );
}

/** Where the picture lies on the canvas, in the canvas's own pixels. */
function placeOfPicture() {
    const stretch = camera.scale / pictured.scale;
    const [left, top] = [screenX(pictured.x), screenY(pictured.y)].map((at) =>
        Math.round(at * devicePixelRatio),
    );
    return {left, top, width: picture.width * stretch, height: picture.height * stretch};
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Ground} ground
 */
export function paintLevel(context, ground) {
    const key = [level.floor, camera.upward, devicePixelRatio].join();
    if (camera.scale !== zoomed.scale) zoomed = {scale: camera.scale, at: performance.now()};
    const isZooming = performance.now() - zoomed.at < REST_MS && ground.patches.length > MOST_PAINTED_AT_ONCE;
    const old = placeOfPicture();
    const isCovered =
        Math.max(old.left, old.top) <= 0 &&
        old.left + old.width >= context.canvas.width &&
        old.top + old.height >= context.canvas.height;
    const isStretched = camera.scale !== pictured.scale;
    if (ground !== pictured.ground || key !== pictured.key || !isCovered || (isStretched && !isZooming))
        paintPicture(ground, key);
    else if (isStretched) requestAnimationFrame(() => announce("camera"));

    const {left, top, width, height} = placeOfPicture();
    context.save();
    context.resetTransform();
    context.imageSmoothingEnabled = false;
    context.drawImage(picture, left, top, width, height);
    context.restore();
}
