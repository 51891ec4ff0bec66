/** A small plan of a level's walkable ground, and its area, for a level that need not be on the map. */
/** @import {Navmesh} from "../base/types.js" */
import {INK} from "../base/palette.js";
import {camera, northAxis, unitsPerMetre} from "../map/camera.js";

/** @typedef {{corners: [x: number, north: number][], height: number}} Polygon */

/**
 * @param {Navmesh} navmesh
 * @returns {Polygon[]} as seen from above, the lowest first
 */
export function planOf({vertices, polygons}) {
    const north = northAxis();
    /** @type {Polygon[]} */
    const plan = polygons.map((indices) => ({
        corners: indices.map((index) => [vertices[3 * index], vertices[3 * index + north]]),
        height: Math.min(...indices.map((index) => vertices[3 * index + 3 - north])),
    }));
    return plan.sort((a, b) => a.height - b.height);
}

/** @param {Polygon[]} plan */
export function squareMetres(plan) {
    let total = 0;
    for (const {corners} of plan) {
        const [[x, y], ...rest] = corners;
        for (let i = 1; i < rest.length; i++) {
            const [a, b] = [rest[i - 1], rest[i]];
            total += Math.abs((a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)) / 2;
        }
    }
    return total / unitsPerMetre() ** 2;
}

/**
 * Paints the ground within the outline of the whole level, lighter where it is higher.
 * @param {HTMLCanvasElement} canvas
 * @param {Polygon[]} plan
 * @param {import("../base/types.js").Box} bounds
 */
export function paintPlan(canvas, plan, {min, max}) {
    const north = northAxis();
    const [width, depth] = [max[0] - min[0], max[north] - min[north]];
    const scale = 0.94 * Math.min(canvas.width / width, canvas.height / depth);
    const lowest = plan[0].height;
    const rise = Math.max(plan[plan.length - 1].height - lowest, 3 * unitsPerMetre());

    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.reset();
    pen.setTransform(scale, 0, 0, -camera.upward * scale, canvas.width / 2, canvas.height / 2);
    pen.lineWidth = 1 / scale;
    pen.lineJoin = "round";
    pen.strokeStyle = INK.boxEdge;
    pen.strokeRect(-width / 2, -depth / 2, width, depth);
    for (const {corners, height} of plan) {
        pen.beginPath();
        for (const [x, y] of corners) pen.lineTo(x - min[0] - width / 2, y - min[north] - depth / 2);
        pen.closePath();
        // Stroked too, or seams would show between the polygons.
        pen.fillStyle = pen.strokeStyle = `hsl(215 35% ${Math.round(34 + (40 * (height - lowest)) / rise)}%)`;
        pen.fill();
        pen.stroke();
    }
}
