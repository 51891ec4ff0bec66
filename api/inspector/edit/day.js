/** Pictures of a routine: the strip of its day, and its places on the map. */
/** @import {Vector} from "../base/types.js" */
import {h} from "../base/dom.js";
import {timeOfDay} from "../base/format.js";
import {INK} from "../base/palette.js";
import {camera, northAxis, screenX, screenY} from "../map/camera.js";
import {button} from "./controls.js";
import {focusOn} from "./pane.js";
import {faultIn} from "./slot.js";

/**
 * An entry of a routine.
 * @typedef {{from: number, activity: string, at?: Vector, patrol?: Vector[], space?: string, wander?: number,
 *     asleep?: boolean}} Task
 */

const COLOURS = ["#5aa9ff", "#ffc46b", "#4fd68a", "#c39bff", "#ff9478", "#5fd4d6"];

/** @param {number} index of a task in its routine */
export function colourOfTask(index) {
    return COLOURS[index % COLOURS.length];
}

/**
 * The tasks that have a valid hour, in the day's order, each with its index and how many hours it lasts.
 * @param {Task[]} tasks
 */
export function timetable(tasks) {
    const timed = tasks
        .flatMap((task, index) => (faultIn(task.from) ? [] : [{task, index, from: task.from % 24}]))
        .sort((a, b) => a.from - b.from);
    return timed.map((each, i) => ({...each, hours: (timed[i + 1]?.from ?? timed[0].from + 24) - each.from}));
}

/** @param {number} hours */
function shareOfDay(hours) {
    return `${((100 * hours) / 24).toFixed(2)}%`;
}

/**
 * @param {import("./slot.js").Slot} routine
 * @param {number} now the hour to mark
 */
export function dayStrip(routine, now) {
    const spans = timetable(routine.get()).flatMap(({task, index, from, hours}) => {
        const name = faultIn(task.activity) ? "" : task.activity;
        const title = `${name}, ${timeOfDay(from)} to ${timeOfDay((from + hours) % 24)}`;
        const path = [...routine.path, String(index)];
        const evening = Math.min(hours, 24 - from);
        // A task that goes on past midnight has a piece at each end.
        const pieces = [
            [from, evening],
            [0, hours - evening],
        ].filter(([, length]) => length > 0);
        return pieces.map(([start, length], piece) =>
            button("button", [...path, `piece ${piece}`], name, () => focusOn(JSON.stringify(path)), {
                title,
                "aria-label": title,
                "--from": shareOfDay(start),
                "--length": shareOfDay(length),
                "--colour": colourOfTask(index),
            }),
        );
    });
    const marker = h("i.now", {"--from": shareOfDay(now), title: timeOfDay(now)});
    const ticks = [0, 6, 12, 18, 24].map((hour) => h("span", {}, String(hour)));
    return h(
        "div.day",
        {},
        h("div.hours", {}, ...spans, marker),
        h("div.ticks", {"aria-hidden": "true"}, ...ticks),
    );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Task} task
 * @param {number[][]} pixels of its place, or of its patrol
 */
function paintTask(context, {wander}, pixels) {
    context.beginPath();
    if (wander) context.arc(pixels[0][0], pixels[0][1], wander * camera.scale, 0, 2 * Math.PI);
    else for (const [left, top] of pixels) context.lineTo(left, top);
    context.closePath();
    context.setLineDash([5, 4]);
    context.stroke();
    context.setLineDash([]);
    for (const [left, top] of pixels) context.strokeRect(left - 4, top - 4, 8, 8);
}

/**
 * Draws the tasks whose places are in one space.
 * @param {CanvasRenderingContext2D} context
 * @param {Task[]} tasks
 * @param {(task: Task) => Vector[]} placesOf
 */
export function paintTasks(context, tasks, placesOf) {
    /** @type {Map<string, number>} how many labels each spot has */
    const labels = new Map();
    context.save();
    context.textAlign = "left";
    context.lineJoin = "round";
    for (const {task, index, from} of timetable(tasks)) {
        if (faultIn(task)) continue;
        const pixels = placesOf(task).map((point) => [screenX(point[0]), screenY(point[northAxis()])]);
        if (pixels.length === 0) continue;
        context.strokeStyle = context.fillStyle = colourOfTask(index);
        context.lineWidth = 1.5;
        paintTask(context, task, pixels);

        const [left, top] = pixels[0];
        const line = labels.get(String(pixels[0])) ?? 0;
        labels.set(String(pixels[0]), line + 1);
        const label = /** @type {const} */ ([
            `${timeOfDay(from)} ${task.activity}`,
            left + 12,
            top - 12 - 14 * line,
        ]);
        context.strokeStyle = INK.ground;
        context.lineWidth = 3;
        context.strokeText(...label);
        context.fillText(...label);
    }
    context.restore();
}
