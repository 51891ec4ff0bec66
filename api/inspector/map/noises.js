/** The latest noises, each drawn as a ring of its range that fades by the world's time. */
/** @import {Vector} from "../base/types.js" */
import {call, worldPath} from "../base/api.js";
import {metres} from "../base/format.js";
import {INK} from "../base/palette.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, on, state} from "../base/state.js";
import {camera} from "./camera.js";
import {isShown} from "./layers.js";
import {addNote} from "./paint_labels.js";
import {pixelOf, traceCircle} from "./paint_shapes.js";

const FADE_SECONDS = 4;
const RIPPLE_SECONDS = 0.8;
const MOST_DRAWN = 30;
const MOST_LABELLED = 3;

/** @type {{time: number, space: string, position: Vector, range: number}[]} */
let noises = [];

const poll = new Poll(250, async (signal) => {
    if (!isReady() || !isShown("noises")) return;
    /** @type {{time: number, noises: typeof noises}} */
    const reply = await call(worldPath("noises"), {signal});
    const fresh = reply.noises.filter(
        ({time, space}) => space === state.spaceId && reply.time - time < FADE_SECONDS,
    );
    if (fresh.length + noises.length > 0) announce("camera");
    noises = fresh.slice(-MOST_DRAWN);
});

on(["identity", "worldId", "spaceId"], () => {
    noises = [];
    poll.restart();
});

/**
 * Returns whether any is still fading.
 * @param {CanvasRenderingContext2D} context
 * @param {number} now the world's time
 */
export function paintNoises(context, now) {
    const heard = noises.filter(({time}) => now - time < FADE_SECONDS);
    Object.assign(context, {fillStyle: INK.noise, strokeStyle: INK.noise, lineWidth: 1.5});
    for (const {time, position, range} of heard) {
        const age = Math.max(0, now - time);
        const strength = 1 - age / FADE_SECONDS;
        const centre = pixelOf(position);
        context.globalAlpha = strength;
        traceCircle(context, centre, 3);
        context.fill();
        traceCircle(context, centre, range * camera.scale);
        context.stroke();
        if (age < RIPPLE_SECONDS) {
            context.globalAlpha = 1 - age / RIPPLE_SECONDS;
            traceCircle(context, centre, (range * camera.scale * age) / RIPPLE_SECONDS);
            context.stroke();
        }
        if (heard.length > MOST_LABELLED) continue;
        context.globalAlpha = 0.08 * strength;
        traceCircle(context, centre, range * camera.scale);
        context.fill();
        addNote(`noise ${metres(range)}`, centre, INK.noise);
    }
    context.globalAlpha = 1;
    return heard.length > 0;
}
