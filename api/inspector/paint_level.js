/** Paints a level's walkable ground, lighter where it is higher. Walls show as the gaps in it. */
/** @import {Navmesh} from "./types.js" */
import {camera, northAxis, screenX, screenY, unitsPerMetre} from "./camera.js";
import {INK} from "./palette.js";

const SHADES = 6;
const LEAST_METRES_PER_SHADE = 0.5;

/** The ground changes only with the camera, while the map is painted whenever anyone moves. */
const picture = new OffscreenCanvas(1, 1);
const pictured = {navmesh: /** @type {Navmesh | null} */ (null), view: ""};

/**
 * The polygons in view, as a shape for each shade, so that no seams show between those of one floor.
 * @param {Navmesh} navmesh
 */
function shapesOf({vertices, polygons}) {
    const north = northAxis();
    const up = 3 - north;
    // By its lowest corner, since a polygon that begins on a ramp may reach far over the floor below.
    const heights = polygons.map((corners) => Math.min(...corners.map((index) => vertices[3 * index + up])));
    const lowest = heights.reduce((a, b) => Math.min(a, b), Infinity);
    const highest = heights.reduce((a, b) => Math.max(a, b), -Infinity);
    const step = Math.max((highest - lowest) / (SHADES - 1), LEAST_METRES_PER_SHADE * unitsPerMetre());
    const shapes = Array.from({length: SHADES}, () => new Path2D());
    polygons.forEach((corners, polygon) => {
        const xs = corners.map((index) => screenX(vertices[3 * index]));
        const ys = corners.map((index) => screenY(vertices[3 * index + north]));
        if (Math.max(...xs) < 0 || Math.min(...xs) > camera.width) return;
        if (Math.max(...ys) < 0 || Math.min(...ys) > camera.height) return;
        const shape = shapes[Math.round((heights[polygon] - lowest) / step)];
        shape.moveTo(xs[0], ys[0]);
        for (let corner = 1; corner < xs.length; corner++) shape.lineTo(xs[corner], ys[corner]);
    });
    return shapes;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Navmesh} navmesh
 */
export function paintLevel(context, navmesh) {
    const {width, height} = context.canvas;
    const view = JSON.stringify([camera, width, height]);
    if (navmesh !== pictured.navmesh || view !== pictured.view) {
        Object.assign(pictured, {navmesh, view});
        Object.assign(picture, {width, height});
        const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
        pen.setTransform(context.getTransform());
        pen.fillStyle = INK.level;
        shapesOf(navmesh).forEach((shape, shade) => {
            pen.globalAlpha = 0.13 + 0.045 * shade;
            pen.fill(shape);
        });
    }
    context.drawImage(picture, 0, 0, camera.width, camera.height);
}
