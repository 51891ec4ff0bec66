/**
 * Sorts a level's ground into floors. Only ground that lies over or under other ground makes a floor, so a
 * hill does not. Each building is counted by itself, from the ground around it: 0 is that,
 * 1 upstairs, -1 a cellar.
 */
/** @import {Ground, Patch} from "./map_navmesh.js" */

const LEAST_HEADROOM_METRES = 1;
const SURROUNDINGS_METRES = 3;

/**
 * For each patch that has any, the patches that are next above and below it.
 * @param {Ground} ground
 * @param {number} headroom
 */
function findOverlaps(ground, headroom) {
    /** @type {Map<Patch, Set<Patch>>} */
    const overlaps = new Map();
    for (const {x, y} of ground.patches) {
        const layers = ground.layersAt(x, y);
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
 * The height that half of the patches' area is below.
 * @param {Patch[]} patches
 */
function medianHeight(patches) {
    let rest = patches.reduce((sum, {area}) => sum + area, 0) / 2;
    return patches.toSorted((a, b) => a.height - b.height).find(({area}) => (rest -= area) <= 0)?.height;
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
        const reach = SURROUNDINGS_METRES * metre;
        const around = new Set(
            building.flatMap(({x, y, area}) => ground.near(x, y, Math.sqrt(area) + reach)),
        );
        const street = medianHeight([...around].filter((patch) => !overlaps.has(patch))) ?? -Infinity;
        const cellars = beginnings.findLastIndex((height) => height <= street);
        for (const patch of building) patch.floor -= cellars;
    }
    return [...new Set(ground.patches.map(({floor}) => floor))].sort((a, b) => a - b);
}
