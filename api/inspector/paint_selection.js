/** Paints what concerns the selected actor and the draft: ranges, watchers, and where actors really are. */
/** @import {Mark} from "./marks.js" */
import {camera, isOnScreen, screenX, screenY} from "./camera.js";
import {draft} from "./draft.js";
import {hindrance, metres} from "./format.js";
import {markOf} from "./marks.js";
import {paintActor, paintText, strokeLine, traceShape} from "./paint_actors.js";
import {colourOf, INK} from "./palette.js";
import {scene} from "./scene.js";
import {state} from "./state.js";

/** Each is labelled in a direction of its own, so that two alike can both be read. */
export const RANGES = [
    {key: "scan", label: "scan", colour: INK.faint, angle: -0.3},
    {key: "look_at", label: "look", colour: colourOf("look_at"), angle: -Math.PI / 2},
    {key: "fight", label: "aggression", colour: colourOf("fight"), angle: -2.4},
    {key: "greet", label: "greeting", colour: colourOf("greet"), angle: Math.PI / 2},
];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} centre
 */
export function paintRanges(context, {left, top}) {
    const farthest = Math.hypot(Math.max(left, camera.width - left), Math.max(top, camera.height - top));
    for (const {key, colour} of RANGES) {
        const radius = (state.explanation?.ranges[key] ?? 0) * camera.scale;
        if (radius < 4 || radius > farthest) continue;
        context.beginPath();
        context.arc(left, top, radius, 0, 2 * Math.PI);
        context.fillStyle = context.strokeStyle = colour;
        context.globalAlpha = 0.055;
        if (key !== "scan") context.fill();
        context.globalAlpha = 0.6;
        context.lineWidth = 1;
        context.stroke();
        context.globalAlpha = 1;
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} centre
 */
export function paintRangeLabels(context, {left, top}) {
    for (const {key, label, colour, angle} of RANGES) {
        const range = state.explanation?.ranges[key] ?? 0;
        const radius = range * camera.scale;
        const place = [0, 1, 2, 3]
            .map((turn) => angle + (turn * Math.PI) / 2)
            .map((toward) => [left + radius * Math.cos(toward), top + radius * Math.sin(toward)])
            .find(([x, y]) => isOnScreen(x, y, -40));
        if (place && radius > 40) paintText(context, `${label} ${metres(range)}`, place[0], place[1], colour);
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} player
 */
export function paintWatchers(context, player) {
    context.lineWidth = 1;
    context.setLineDash([2, 4]);
    for (const watcher of state.watch?.watchers ?? []) {
        const mark = markOf(watcher.id);
        if (!mark || hindrance(watcher)) continue;
        context.strokeStyle = watcher.perceived ? INK.noticed : INK.faint;
        context.globalAlpha = 0.25 + 0.5 * watcher.notice_chance;
        strokeLine(context, mark, player);
    }
    context.setLineDash([]);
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
    traceShape(context, "npc", mark.left, mark.top, radius);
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
    context.setLineDash([5, 4]);
    if (selected && chosen) {
        context.strokeStyle = colourOf(decision?.action);
        context.lineWidth = 2;
        strokeLine(context, selected, chosen);
    }
    for (const id of draft.keys()) {
        const figure = scene.figures.get(id);
        const mark = markOf(id);
        if (mark && !figure) paintRing(context, mark, INK.preview, id === state.selectedId ? 14 : 11);
        if (!figure || !mark) continue;
        const real = {left: screenX(figure.x), top: screenY(figure.y)};
        context.strokeStyle = INK.preview;
        context.lineWidth = 1;
        context.setLineDash([3, 3]);
        strokeLine(context, real, mark);
        context.setLineDash([]);
        traceShape(context, figure.actor.kind, real.left, real.top, 6);
        context.stroke();
        paintRing(context, mark, INK.preview, id === state.selectedId ? 14 : 11);
    }
    context.setLineDash([]);
}
