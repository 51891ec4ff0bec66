/** A level's walkable ground as patches, one for each polygon, that can be looked up by place. */
/** @import {Navmesh} from "../base/types.js" */

/**
 * A convex polygon. Its corners are at (xs, ys) on the map, and (x, y, height) is its middle.
 * `outerEdges` has the first corner of each edge beyond which nobody can walk.
 * @typedef {{xs: number[], ys: number[], heights: number[], x: number, y: number, height: number,
 *     area: number, bounds: Bounds, floor: number, outerEdges: number[]}} Patch
 * @typedef {{west: number, east: number, south: number, north: number}} Bounds
 */

/** @param {number[]} values */
function mean(values) {
    return values.reduce((sum, value) => sum + value) / values.length;
}

/**
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number[]} heights
 * @returns {Patch}
 */
function makePatch(xs, ys, heights) {
    let twiceArea = 0;
    for (let a = xs.length - 1, b = 0; b < xs.length; a = b++)
        twiceArea += (xs[a] - xs[b]) * (ys[a] + ys[b] - 2 * ys[0]);
    // All wind the same way, so that many can be filled as one shape.
    if (twiceArea < 0) for (const values of [xs, ys, heights]) values.reverse();
    const bounds = {
        west: Math.min(...xs),
        east: Math.max(...xs),
        south: Math.min(...ys),
        north: Math.max(...ys),
    };
    const area = Math.abs(twiceArea) / 2;
    return {
        xs,
        ys,
        heights,
        x: mean(xs),
        y: mean(ys),
        height: mean(heights),
        area,
        bounds,
        floor: 0,
        outerEdges: [],
    };
}

/**
 * The height of a patch at a point, or undefined if the point is outside it.
 * @param {Patch} patch
 * @param {number} x
 * @param {number} y
 */
function heightAt({xs, ys, heights}, x, y) {
    const px = x - xs[0];
    const py = y - ys[0];
    for (let a = 1, b = 2; b < xs.length; a = b++) {
        const ax = xs[a] - xs[0];
        const ay = ys[a] - ys[0];
        const bx = xs[b] - xs[0];
        const by = ys[b] - ys[0];
        const towardA = (px * by - py * bx) / (ax * by - ay * bx);
        const towardB = (ax * py - ay * px) / (ax * by - ay * bx);
        if (towardA >= -1e-9 && towardB >= -1e-9 && towardA + towardB <= 1 + 1e-9)
            return heights[0] + towardA * (heights[a] - heights[0]) + towardB * (heights[b] - heights[0]);
    }
    return undefined;
}

export class Ground {
    /** @type {Patch[]} */
    patches;
    /** @type {Bounds} */
    bounds = {west: Infinity, east: -Infinity, south: Infinity, north: -Infinity};
    lowest = Infinity;
    highest = -Infinity;
    /** @type {Map<number, Patch[]>} a square grid over the level, with the patches that reach each cell */
    #cells = new Map();
    #cellSize;
    #columns;

    /**
     * @param {Navmesh} navmesh
     * @param {number} northAxis
     * @param {number} metre in game units
     */
    constructor({vertices, polygons}, northAxis, metre) {
        this.patches = polygons.map((corners) => {
            const along = (/** @type {number} */ axis) => corners.map((index) => vertices[3 * index + axis]);
            return makePatch(along(0), along(northAxis), along(3 - northAxis));
        });
        const all = this.bounds;
        for (const {bounds, heights} of this.patches) {
            this.lowest = Math.min(this.lowest, ...heights);
            this.highest = Math.max(this.highest, ...heights);
            all.west = Math.min(all.west, bounds.west);
            all.east = Math.max(all.east, bounds.east);
            all.south = Math.min(all.south, bounds.south);
            all.north = Math.max(all.north, bounds.north);
        }
        this.#columns = Math.ceil(Math.sqrt(polygons.length));
        this.#cellSize = Math.max(all.east - all.west, all.north - all.south) / this.#columns;
        for (const patch of this.patches)
            for (const key of this.#keysOf(patch.bounds))
                if (!this.#cells.get(key)?.push(patch)) this.#cells.set(key, [patch]);
        for (const patch of this.patches) this.#findOuterEdges(patch, metre);
    }

    /**
     * Looks just beyond the middle of each edge for more ground at about the same height.
     * @param {Patch} patch
     * @param {number} metre
     */
    #findOuterEdges({xs, ys, heights, outerEdges}, metre) {
        for (let a = xs.length - 1, b = 0; b < xs.length; a = b++) {
            const outward = (0.02 * metre) / Math.hypot(xs[b] - xs[a], ys[b] - ys[a]);
            const x = (xs[a] + xs[b]) / 2 + outward * (ys[b] - ys[a]);
            const y = (ys[a] + ys[b]) / 2 - outward * (xs[b] - xs[a]);
            const height = (heights[a] + heights[b]) / 2;
            if (!this.layersAt(x, y).some((layer) => Math.abs(layer.height - height) < metre))
                outerEdges.push(a);
        }
    }

    /**
     * The patches that reach into a rectangle.
     * @param {Bounds} rectangle
     */
    within({west, east, south, north}) {
        return this.patches.filter(
            ({bounds}) =>
                bounds.east >= west && bounds.west <= east && bounds.north >= south && bounds.south <= north,
        );
    }

    /** @param {number} offset from the level's western or southern edge */
    #indexOf(offset) {
        return Math.max(0, Math.min(this.#columns - 1, Math.floor(offset / this.#cellSize)));
    }

    /** @param {Bounds} bounds */
    #keysOf({west, east, south, north}) {
        const keys = [];
        const lastRow = this.#indexOf(north - this.bounds.south);
        const lastColumn = this.#indexOf(east - this.bounds.west);
        for (let row = this.#indexOf(south - this.bounds.south); row <= lastRow; row++)
            for (let column = this.#indexOf(west - this.bounds.west); column <= lastColumn; column++)
                keys.push(row * this.#columns + column);
        return keys;
    }

    /**
     * The patches that may come within a distance of a point. One may be there twice.
     * @param {number} x
     * @param {number} y
     */
    near(x, y, distance = 0) {
        const keys = this.#keysOf({
            west: x - distance,
            east: x + distance,
            south: y - distance,
            north: y + distance,
        });
        return keys.flatMap((key) => this.#cells.get(key) ?? []);
    }

    /**
     * The ground that an upright line passes through, lowest first.
     * @param {number} x
     * @param {number} y
     */
    layersAt(x, y) {
        const layers = [];
        const key =
            this.#indexOf(y - this.bounds.south) * this.#columns + this.#indexOf(x - this.bounds.west);
        for (const patch of this.#cells.get(key) ?? []) {
            const height = heightAt(patch, x, y);
            if (height !== undefined) layers.push({patch, height});
        }
        return layers.sort((a, b) => a.height - b.height);
    }

    /**
     * The same, or beside a wall, where nobody can walk, the layers at the nearest edge.
     * @param {number} x
     * @param {number} y
     * @param {number} distance how far to look
     */
    layersAbout(x, y, distance) {
        const layers = this.layersAt(x, y);
        if (layers.length > 0) return layers;
        let [nearestX, nearestY, least] = [x, y, distance];
        for (const {xs, ys} of this.near(x, y, distance)) {
            for (let a = xs.length - 1, b = 0; b < xs.length; a = b++) {
                const [dx, dy] = [xs[b] - xs[a], ys[b] - ys[a]];
                const along = ((x - xs[a]) * dx + (y - ys[a]) * dy) / (dx * dx + dy * dy);
                const share = Math.max(0, Math.min(1, along));
                const gap = Math.hypot(xs[a] + share * dx - x, ys[a] + share * dy - y);
                if (gap < least) [nearestX, nearestY, least] = [xs[a] + share * dx, ys[a] + share * dy, gap];
            }
        }
        return this.layersAt(nearestX, nearestY);
    }
}
