/**
 * Sorts a level's ground into floors. Only ground that lies over or under other ground makes a floor, so a
 * hill does not. Each building is counted by itself, from the ground around it: 0 is that,
 * 1 upstairs, -1 a cellar.
 */
/** @import {Ground, Patch} from "./navmesh.js" */

const LEAST_HEADROOM_METRES = 1;
const SURROUNDINGS_METRES = 2;

/**
 * The layers of ground at the middle of each patch, and halfway from there to each corner.
 * @param {Ground} ground
 */
function* layersOver(ground) {
    for (const {x, y, xs, ys} of ground.patches) {
        yield ground.layersAt(x, y);
        for (let at = 0; at < xs.length; at++) yield ground.layersAt((x + xs[at]) / 2, (y + ys[at]) / 2);
    }
}

/**
 * For each patch that has any, the patches that are next above and below it.
 * @param {Ground} ground
 * @param {number} headroom
 */
function findOverlaps(ground, headroom) {
    /** @type {Map<Patch, Set<Patch>>} */
    const overlaps = new Map();
    for (const layers of layersOver(ground)) {
        for (let at = 1; at < layers.length; at++) {
            const [lower, upper] = [layers[at - 1], layers[at]];
            if (upper.height - lower.height < headroom) continue;
            overlaps.set(lower.patch, (overlaps.get(lower.patch) ?? new Set()).add(upper.patch));
            overlaps.set(upper.patch, (overlaps.get(upper.patch) ?? new Set()).add(lower.patch));
        }
    }
    return overlaps;
}

/**
 * Groups the patches that overlap one another, directly or not. Each group is lowest first.
 * @param {Map<Patch, Set<Patch>>} overlaps
 */
function findBuildings(overlaps) {
    const left = new Set(overlaps.keys());
    const buildings = [];
    for (const first of left) {
        const building = new Set([first]);
        for (const patch of building) {
            left.delete(patch);
            overlaps.get(patch)?.forEach((other) => building.add(other));
        }
        buildings.push([...building].sort((a, b) => a.height - b.height));
    }
    return buildings;
}

/**
 * The median height of the open ground a little way beyond the corners of a building's patches.
 * @param {Ground} ground
 * @param {Patch[]} building
 * @param {number} distance
 */
function streetHeight(ground, building, distance) {
    const heights = [];
    for (const {x, y, xs, ys} of building) {
        for (let at = 0; at < xs.length; at++) {
            const stretch = 1 + distance / Math.hypot(xs[at] - x, ys[at] - y);
            const layers = ground.layersAt(x + stretch * (xs[at] - x), y + stretch * (ys[at] - y));
            if (layers.length === 1) heights.push(layers[0].height);
        }
    }
    return heights.sort((a, b) => a - b)[heights.length >> 1] ?? -Infinity;
}

/**
 * Sets the `floor` of each patch.
 * @param {Ground} ground
 * @param {number} metre in game units
 * @returns {number[]} the floors that there are, lowest first
 */
export function numberFloors(ground, metre) {
    const headroom = LEAST_HEADROOM_METRES * metre;
    const overlaps = findOverlaps(ground, headroom);
    for (const building of findBuildings(overlaps)) {
        // Going up, a floor begins at the first patch that covers one of the floor before.
        const beginnings = [-Infinity];
        const current = new Set();
        for (const patch of building) {
            if ([...(overlaps.get(patch) ?? [])].some((other) => current.has(other))) {
                beginnings.push(patch.height - headroom / 2);
                current.clear();
            }
            current.add(patch);
            patch.floor = beginnings.length - 1;
        }
        const street = streetHeight(ground, building, SURROUNDINGS_METRES * metre);
        const cellars = beginnings.findLastIndex((height) => height <= street);
        for (const patch of building) patch.floor -= cellars;
    }
    return [...new Set(ground.patches.map(({floor}) => floor))].sort((a, b) => a - b);
}
