// The last path of each NPC that npcd moves, and where that has brought it by now.

import {Clock} from "./clock.js";

/** @import {Events} from "./index.js" */
/** @import {Fields, Triple} from "./values.js" */
/** @typedef {{space: string, time: number, points: Triple[], speed: number, facing?: Triple}} Path */
/** @typedef {{position: Triple, facing: Triple | undefined}} Pose */

export class Paths {
    clock = new Clock();
    up = "z";
    /** @type {Map<string, Path>} */ last = new Map();

    /** @param {string} id @returns {Pose | undefined} */
    pose(id) {
        const path = this.last.get(id);
        if (!path) return undefined;
        const {points} = path;
        let left = path.speed * Math.max(this.clock.now() - path.time, 0);
        /** @type {Triple | undefined} */
        let facing = path.facing && [...path.facing];
        for (let index = 1; index < points.length; index++) {
            const [start, end] = [points[index - 1], points[index]];
            const [x, y, z] = [end[0] - start[0], end[1] - start[1], end[2] - start[2]];
            facing = this.#heading(x, y, z) ?? facing;
            const length = Math.hypot(x, y, z);
            if (left < length) {
                const share = left / length;
                return {position: [start[0] + x * share, start[1] + y * share, start[2] + z * share], facing};
            }
            left -= length;
        }
        return {position: [...points[points.length - 1]], facing};
    }

    /**
     * A direction as seen from above. Straight up a ladder there is none.
     * @param {number} x @param {number} y @param {number} z
     * @returns {Triple | undefined}
     */
    #heading(x, y, z) {
        [y, z] = this.up === "y" ? [0, z] : [y, 0];
        const length = Math.hypot(x, y, z);
        return length > 0 ? [x / length, y / length, z / length] : undefined;
    }
}

/**
 * The last path of an actor that the daemon has described, if it has one.
 * @param {Fields} actor
 * @returns {Events["path"] | undefined}
 */
export function restatePath({id, space, authority, state}) {
    return state?.path
        && {type: "path", actor: id, space, authority: authority || undefined, ...state.path, resync: true};
}
