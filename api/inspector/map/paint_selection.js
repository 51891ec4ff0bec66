/** Paints what concerns the selected actor, and the draft's changes to actors. */
/** @import {Mark} from "./marks.js" */
/** @import {Actor, Opponent, Vector} from "../base/types.js" */
import {change, hindrance, metres, number} from "../base/format.js";
import {colourOf, INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {draft, isRemoved} from "../draft/draft.js";
import {camera, isOnScreen} from "./camera.js";
import {markOf} from "./marks.js";
import {paintActor} from "./paint_actors.js";
import {addNote, keepClear, shortened} from "./paint_labels.js";
import {pixelOf, strokeCross, strokeLine, traceCircle, traceShape} from "./paint_shapes.js";
import {scene} from "./scene.js";
import {amountOf} from "./senses.js";

/** Each is labelled in a direction of its own, so that two alike can both be read. */
export const RANGES = [
    {key: "scan", label: "scan", colour: INK.faint, angle: -0.3},
    {key: "look_at", label: "look", colour: colourOf("look_at"), angle: -Math.PI / 2},
    {key: "fight", label: "aggression", colour: colourOf("fight"), angle: -2.4},
    {key: "greet", label: "greeting", colour: colourOf("greet"), angle: Math.PI / 2},
];

/**
 * Strokes a circle and names it, unless it is too small or too large to be seen. Returns whether it did.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./paint_shapes.js").Pixel} centre
 * @param {number} range
 * @param {{label: string, colour: string, angle: number}} look
 */
function strokeRange(context, centre, range, {label, colour, angle}) {
    const {left, top} = centre;
    const radius = range * camera.scale;
    const farthest = Math.hypot(Math.max(left, camera.width - left), Math.max(top, camera.height - top));
    if (radius < 4 || radius > farthest) return false;
    Object.assign(context, {strokeStyle: colour, fillStyle: colour, lineWidth: 1, globalAlpha: 0.5});
    traceCircle(context, centre, radius);
    context.stroke();
    context.globalAlpha = 1;
    const place = [0, 1, 2, 3]
        .map((turn) => angle + (turn * Math.PI) / 2)
        .map((toward) => ({left: left + radius * Math.cos(toward), top: top + radius * Math.sin(toward)}))
        .find((pixel) => isOnScreen(pixel.left, pixel.top, -40));
    if (place && radius > 40) addNote(`${label} ${metres(range)}`, place, colour, 0);
    return true;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} centre
 */
export function paintRanges(context, centre) {
    for (const look of RANGES) {
        if (!strokeRange(context, centre, state.explanation?.ranges[look.key] ?? 0, look)) continue;
        context.globalAlpha = 0.04;
        if (look.key !== "scan") context.fill();
        context.globalAlpha = 1;
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Actor} npc
 */
export function paintLeash(context, npc) {
    const leash = amountOf(npc, "leash");
    if (leash === 0) return;
    const colour = colourOf("return");
    const home = pixelOf(/** @type {Vector} */ (draft.get(npc.id)?.home ?? npc.home));
    keepClear(home);
    context.setLineDash([8, 5]);
    strokeRange(context, home, leash, {label: "leash", colour, angle: 0.8});
    context.setLineDash([]);
    Object.assign(context, {strokeStyle: colour, lineWidth: 1.5});
    context.beginPath();
    for (const [right, down] of [
        [-5, 5],
        [-5, -1],
        [0, -6],
        [5, -1],
        [5, 5],
    ])
        context.lineTo(home.left + right, home.top + down);
    context.closePath();
    context.stroke();
}

/**
 * A line to each opponent, the thicker for more threat.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} npc
 * @param {Opponent[]} opponents
 */
export function paintThreat(context, npc, opponents) {
    const most = Math.max(1, ...opponents.map(({threat}) => threat));
    context.strokeStyle = colourOf("fight");
    context.globalAlpha = 0.55;
    for (const {id, threat} of opponents) {
        const other = markOf(id);
        if (!other) continue;
        context.lineWidth = 1 + (4 * threat) / most;
        strokeLine(context, npc, other);
        const middle = {left: (npc.left + other.left) / 2, top: (npc.top + other.top) / 2};
        addNote(`threat ${number(threat)}`, middle, INK.threat, 0);
    }
    context.globalAlpha = 1;
}

/**
 * An outline of each opponent that is not perceived, where it was last seen.
 * @param {CanvasRenderingContext2D} context
 * @param {Opponent[]} opponents
 * @param {number} time
 */
export function paintLastSeen(context, opponents, time) {
    const colour = colourOf("search");
    for (const {id, seen, seen_at: seenAt} of opponents) {
        const isPerceived = state.explanation?.candidates.some((other) => other.id === id && other.perceived);
        if (isPerceived || !seenAt) continue;
        const place = pixelOf(seenAt);
        Object.assign(context, {strokeStyle: colour, lineWidth: 1.5});
        traceShape(context, markOf(id)?.actor.kind ?? "npc", place, 10);
        context.stroke();
        addNote(`${shortened(id)} seen ${Math.max(0, Math.floor(time - seen))} s ago`, place, colour, 13);
    }
}

/**
 * @param {Mark} mark
 * @param {Actor} actor
 * @param {number} time
 */
export function noteEffects(mark, {state: {effects = [], taunt}}, time) {
    const all = effects.map((effect) => ({what: change(effect), until: effect.until}));
    if (taunt) all.unshift({what: `taunted by ${shortened(taunt.by)}`, until: taunt.until});
    for (const {what, until} of all)
        addNote(`${what} · ${Math.max(0, Math.ceil(until - time))} s`, mark, INK.effect, 13);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} player
 */
export function paintWatchers(context, player) {
    context.lineWidth = 1;
    for (const watcher of state.watch?.watchers ?? []) {
        const mark = markOf(watcher.id);
        if (!mark || hindrance(watcher)) continue;
        context.strokeStyle = watcher.perceived ? INK.noticed : INK.faint;
        context.globalAlpha = 0.25 + 0.5 * watcher.notice_chance;
        strokeLine(context, mark, player, [2, 4]);
    }
    context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {string} colour
 */
export function paintRing(context, mark, colour, radius = 11) {
    context.strokeStyle = colour;
    context.lineWidth = 1.5;
    traceCircle(context, mark, radius);
    context.stroke();
    paintActor(context, mark, 6);
}

/**
 * Rings each changed actor, outlines where it really is, and points at whom the selected NPC would choose.
 * @param {CanvasRenderingContext2D} context
 * @param {Mark | undefined} selected
 */
export function paintDraft(context, selected) {
    const decision = state.baseline && state.explanation?.decision;
    const chosen = markOf(decision?.target);
    if (selected && chosen) {
        Object.assign(context, {strokeStyle: colourOf(decision?.action), lineWidth: 2});
        strokeLine(context, selected, chosen, [5, 4]);
    }
    for (const id of draft.keys()) {
        const [mark, real] = [markOf(id), scene.figures.get(id)];
        if (!mark) continue;
        if (real && real !== mark) {
            Object.assign(context, {strokeStyle: INK.preview, lineWidth: 1});
            strokeLine(context, real, mark, [3, 3]);
            traceShape(context, real.actor.kind, real, 6);
            context.stroke();
        }
        paintRing(context, mark, INK.preview, id === state.selectedId ? 14 : 11);
        Object.assign(context, {strokeStyle: INK.preview, lineWidth: 2});
        if (isRemoved(id)) strokeCross(context, mark, 11);
    }
}
