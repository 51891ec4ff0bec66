/** Moves the player in each frame, by the keys or along a path, and keeps the map on her. */
/** @import {Pose, Session} from "./state.js" */
/** @import {Vector} from "../base/types.js" */
import {call, worldPath} from "../base/api.js";
import {INK} from "../base/palette.js";
import {span, spotOf, vectorOf} from "../base/points.js";
import {announce, state} from "../base/state.js";
import {camera, centreOn, northAxis, unitsPerMetre} from "../map/camera.js";
import {floorOf, level, showFloor} from "../map/level.js";
import {pinActor} from "../map/marks.js";
import {pixelOf, traceCircle} from "../map/paint_shapes.js";
import {overlays} from "../map/tools.js";
import {slide} from "./ground.js";
import {onSession, play, remark, standstill} from "./state.js";

const METRES_A_SECOND = {sneak: 1.6, walk: 3.2, run: 6};
const LONGEST_FRAME_SECONDS = 0.2;
const PIXELS_PER_METRE = 16;
const CAMERA_LAG_SECONDS = 0.18;
const GESTURE_MS = 500;

/** She is shown above the middle, clear of the controls. */
const RAISED_PIXELS = 60;

/** What the keys ask for, as seen on the screen. */
export const steering = {right: 0, up: 0, isHurried: false};

/** @type {Pose | null} */
let shown = null;
let isFollowing = false;
/** @type {number | null} the scale that the map is zooming in to */
let zoomGoal = null;
/** @type {{to: Vector, at: number} | null} a throw or a blow that is being drawn */
let gesture = null;

/**
 * Turns her toward a point, and shows something going there.
 * @param {Session} session
 * @param {Vector} to
 */
export function reachFor(session, to) {
    const [from, goal] = [spotOf(session.pose.position), spotOf(to)];
    session.pose = {...session.pose, facing: facingOf(session, goal.x - from.x, goal.y - from.y)};
    gesture = {to, at: performance.now()};
}

/**
 * @param {Session} session
 * @param {Vector} to
 */
export async function walkTo(session, to) {
    const body = {paths: [{from: session.pose.position, to, space: session.actor.space}]};
    const [path] = (await call(worldPath("queries"), {body})).paths;
    session.route = path.points.slice(1);
    if (!path.complete) remark(session, "No way leads there, so you go as near as you can.", true);
}

/**
 * @param {Session} session
 * @param {number} x
 * @param {number} y
 */
function facingOf({pose}, x, y) {
    const length = Math.hypot(x, y);
    return length > 0 ? vectorOf({x: x / length, y: y / length, height: 0}) : pose.facing;
}

/**
 * @param {Session} session
 * @param {number} x with y, the direction
 * @param {number} y
 * @param {number} length
 */
function step(session, x, y, length) {
    const share = length / Math.hypot(x, y);
    session.pose = {
        position: slide(session.pose.position, x * share, y * share),
        facing: facingOf(session, x, y),
    };
    session.tried.add("walk");
}

/**
 * @param {Session} session
 * @param {number} length
 */
function followRoute(session, length) {
    while (session.route.length > 0 && length > 0) {
        const from = session.pose.position;
        const [here, next] = [spotOf(from), spotOf(session.route[0])];
        const left = Math.hypot(next.x - here.x, next.y - here.y);
        if (left > 0) step(session, next.x - here.x, next.y - here.y, Math.min(left, length));
        if (left <= length) session.route.shift();
        else if (span(from, session.pose.position) < length / 10) session.route = []; // It is barred.
        length -= left;
    }
}

/**
 * @param {Session} session
 * @param {number} seconds
 */
function move(session, seconds) {
    if (standstill(session) || !state.space || (state.space.level && !level.ground)) return;
    const isRunning = session.isRunning || steering.isHurried;
    const gait = session.actor.sneaking ? "sneak" : isRunning ? "run" : "walk";
    const length = METRES_A_SECOND[gait] * unitsPerMetre() * seconds;
    if (steering.right === 0 && steering.up === 0) return followRoute(session, length);
    session.route = [];
    step(session, steering.right, camera.upward * steering.up, length);
}

/**
 * The map catches up with her and then rests, so the user can look around while she stands.
 * @param {Vector} position
 * @param {number} seconds
 */
function follow(position, seconds) {
    const share = 1 - Math.exp(-seconds / CAMERA_LAG_SECONDS);
    const scale = camera.scale * ((zoomGoal ?? camera.scale) / camera.scale) ** share;
    if (zoomGoal && scale > 0.99 * zoomGoal) zoomGoal = null;
    const dx = position[0] - camera.x;
    const dy = position[northAxis()] - (camera.upward * RAISED_PIXELS) / scale - camera.y;
    centreOn(camera.x + dx * share, camera.y + dy * share, scale);
    isFollowing = zoomGoal !== null || Math.hypot(dx, dy) * scale > 1;
}

/**
 * @param {Session} session
 * @param {number} last the time of the frame before
 */
function runFrame(session, last) {
    if (session !== play.session) return;
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, LONGEST_FRAME_SECONDS);
    move(session, seconds);
    if (session.pose !== shown) {
        isFollowing ||= !shown || span(shown.position, session.pose.position) > 0;
        shown = session.pose;
        pinActor({id: session.id, ...shown});
        showFloor(floorOf(shown.position));
    }
    if (isFollowing) follow(shown.position, seconds);
    if (gesture) announce("camera");
    if (gesture && now - gesture.at > GESTURE_MS) gesture = null;
    requestAnimationFrame(() => runFrame(session, now));
}

onSession(() => {
    shown = gesture = null;
    pinActor(null);
    const scale = PIXELS_PER_METRE / unitsPerMetre();
    zoomGoal = camera.scale < scale ? scale : null;
    if (play.session) runFrame(play.session, performance.now());
});

/**
 * A dotted line, with a ring at its end.
 * @param {CanvasRenderingContext2D} context
 * @param {Vector[]} points
 * @param {number} alpha
 */
function paintWay(context, points, alpha) {
    context.save();
    Object.assign(context, {strokeStyle: INK.player, lineWidth: 1.5, globalAlpha: alpha});
    traceCircle(context, pixelOf(points[points.length - 1]), 5);
    context.stroke();
    context.beginPath();
    for (const {left, top} of points.map(pixelOf).reverse()) context.lineTo(left, top);
    context.setLineDash([2, 5]);
    context.stroke();
    context.restore();
}

overlays.push((context) => {
    if (!play.session) return;
    const {pose, route} = play.session;
    if (route.length > 0) paintWay(context, [pose.position, ...route], 0.7);
    if (gesture)
        paintWay(
            context,
            [pose.position, gesture.to],
            Math.max(0, 1 - (performance.now() - gesture.at) / GESTURE_MS),
        );
});
