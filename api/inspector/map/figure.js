/** An actor on the map. A walker follows its path by the world's time, and any other glides. */
/** @import {ActorState, ListedActor, Vector} from "../base/types.js" */
import {colourOfActor} from "../base/palette.js";
import {state} from "../base/state.js";
import {northAxis, unitsPerMetre} from "./camera.js";
import {floorOf} from "./level.js";

/** @typedef {NonNullable<ActorState["path"]>} Path */

const TELEPORT_METRES = 30;
const LONGEST_GLIDE_MS = 1000;

/** How long a walker takes to make up for having heard of its new path late. */
const CATCH_UP_MS = 200;

export class Figure {
    /** Where it is on the ground, as of the last `advance`. */
    x = NaN;
    y = NaN;
    /** Where that is on the screen, which marks.js works out. */
    left = NaN;
    top = NaN;
    colour = "";
    floor = 0;
    /** @type {Path | undefined} */
    path;
    /** The index of the point of the path that it is heading for. At the end, the number of points. */
    nextPoint = 0;

    // The straight stretch that it is on: from (x, y) at a velocity, between two world times.
    #fromX = NaN;
    #fromY = NaN;
    #velocityX = 0;
    #velocityY = 0;
    #since = Infinity;
    #until = -Infinity;

    // How far it was drawn from where it should have been. That shrinks to nothing by `#settledAt`.
    #errorX = 0;
    #errorY = 0;
    #settledAt = 0;
    #settleMs = 1;

    #listedAt = 0;
    #toldAt = -Infinity;

    /** @param {ListedActor} actor */
    constructor(actor) {
        this.actor = actor;
        this.facing = actor.facing;
    }

    /**
     * Takes in what a listing says.
     * @param {ListedActor} actor
     * @param {number} askedAt when the listing was asked for
     * @param {number} time the world's
     * @param {number} now the page's
     */
    update(actor, askedAt, time, now) {
        this.actor = actor;
        this.colour = colourOfActor(actor);
        this.floor = floorOf(actor.position);
        const {path} = actor.state;
        const glideMs = path ? CATCH_UP_MS : Math.min(now - this.#listedAt, LONGEST_GLIDE_MS);
        this.#listedAt = now;
        if (this.#toldAt < askedAt) this.#change(path, time, now, glideMs);
    }

    /**
     * Takes in a path that has come as an event, and so may be newer than a listing that is on its way.
     * @param {Path} path
     * @param {number} time
     * @param {number} now
     */
    follow(path, time, now) {
        if (path.time < (this.path?.time ?? 0)) return;
        this.#toldAt = now;
        this.#change(path, time, now, CATCH_UP_MS);
    }

    /**
     * @param {Path | undefined} path
     * @param {number} time
     * @param {number} now
     * @param {number} glideMs
     */
    #change(path, time, now, glideMs) {
        this.advance(time, now);
        const {x, y} = this;
        this.path = path;
        this.#settledAt = 0;
        this.#findStretch(time);
        this.advance(time, now);
        const gap = Math.hypot(x - this.x, y - this.y) / unitsPerMetre();
        if (state.at !== null || !(gap > 1e-3 && gap < TELEPORT_METRES)) return;
        this.#errorX = x - this.x;
        this.#errorY = y - this.y;
        this.#settleMs = glideMs;
        this.#settledAt = now + glideMs;
    }

    /** @param {number} time */
    #findStretch(time) {
        const {path, actor} = this;
        this.facing = path?.facing ?? actor.facing;
        if (!path) return this.#stand(actor.position, -Infinity, Infinity);
        const {points, speed} = path;
        this.nextPoint = 1;
        if (speed === 0) return this.#stand(points[0], -Infinity, Infinity);
        if (time < path.time) return this.#stand(points[0], -Infinity, path.time);

        const north = northAxis();
        let since = path.time;
        for (; this.nextPoint < points.length; this.nextPoint++) {
            const from = points[this.nextPoint - 1];
            const to = points[this.nextPoint];
            /** @type {Vector} */
            const step = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
            const seconds = Math.hypot(step[0], step[1], step[2]) / speed;
            if (step[0] !== 0 || step[north] !== 0) this.facing = step;
            if (time < since + seconds) {
                this.#stand(from, since, since + seconds);
                this.#velocityX = step[0] / seconds;
                this.#velocityY = step[north] / seconds;
                return;
            }
            since += seconds;
        }
        this.#stand(points[points.length - 1], since, Infinity);
    }

    /**
     * @param {Vector} point
     * @param {number} since
     * @param {number} until
     */
    #stand(point, since, until) {
        this.#fromX = point[0];
        this.#fromY = point[northAxis()];
        this.#velocityX = this.#velocityY = 0;
        this.#since = since;
        this.#until = until;
    }

    /**
     * Moves it to where it is at that time. This runs for all in every frame, so it must be quick.
     * @param {number} time the world's
     * @param {number} now the page's
     */
    advance(time, now) {
        if (time < this.#since || time >= this.#until) this.#findStretch(time);
        const walked = this.isWalking ? time - this.#since : 0;
        const unsettled = Math.max(0, this.#settledAt - now) / this.#settleMs;
        this.x = this.#fromX + this.#velocityX * walked + this.#errorX * unsettled;
        this.y = this.#fromY + this.#velocityY * walked + this.#errorY * unsettled;
    }

    /** Whether it moves as the world's time passes. */
    get isWalking() {
        return this.#until < Infinity && this.#since > -Infinity;
    }

    /** @param {number} now */
    isGliding(now) {
        return now < this.#settledAt;
    }
}
