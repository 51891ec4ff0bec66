/** The world's time in each frame, carried on between one reading of the world and the next. */
import {announce, on, state} from "../base/state.js";

/** If the daemon falls silent, the map stops after this long. */
const LONGEST_GUESS_SECONDS = 2;

/** A small step of a manual clock is played over about the time between two readings. */
const STEP_MS = 200;
const LONGEST_PLAYED_STEP_SECONDS = 1;

/** The last reading, when it came, and the time that was on show then. */
const last = {time: 0, arrivedAt: 0, shown: 0, isRunning: false};

/** The world's time less the page's, in seconds. */
let offset = 0;

/** @param {number} now as from performance.now() */
export function worldTime(now = performance.now()) {
    if (last.isRunning) return Math.min(now / 1000 + offset, last.time + LONGEST_GUESS_SECONDS);
    const share = (now - last.arrivedAt) / STEP_MS;
    return share < 1 ? last.shown + (last.time - last.shown) * share : last.time;
}

/** Whether the next frame will be of a later time. */
export function isTimePassing() {
    const now = performance.now();
    return worldTime(now + 1) > worldTime(now);
}

on(["world", "at"], () => {
    const {world, at} = state;
    if (!world) return;
    const now = performance.now();
    const isRunning = world.clock === "realtime" && !world.held && at === null;
    if (!isRunning && !last.isRunning && world.time === last.time) return;

    // A reply that was slow makes the world seem behind, so that is believed only little by little.
    const error = world.time - now / 1000 - offset;
    offset += last.isRunning && error < 0 && error > -1 ? error / 20 : error;

    const shown = worldTime(now);
    const isSmallStep =
        at === null && world.time > shown && world.time - shown <= LONGEST_PLAYED_STEP_SECONDS;
    Object.assign(last, {
        time: world.time,
        arrivedAt: now,
        shown: isSmallStep ? shown : world.time,
        isRunning,
    });
    announce("camera");
});
