/** What holds for an actor just now: its routine, a taunt, its cooldowns and the effects on it. */
/** @import {Child} from "./dom.js" */
/** @import {Actor, Routine} from "./types.js" */
import {h} from "./dom.js";
import {change, clock, metres, number, place} from "./format.js";
import {idText} from "./widgets.js";

const MOST_LINES = 8;

/**
 * @param {Routine} routine
 * @param {string} ownSpace
 * @returns {Child[]}
 */
function routineLine({activity, point, space, arrived, asleep, interrupted}, ownSpace) {
    const stage = interrupted ? "interrupted" : asleep ? "asleep" : arrived ? "arrived" : "on its way";
    const elsewhere = space === ownSpace ? [] : [" in ", idText(space)];
    return ["Routine: ", idText(activity), ` at ${place(point)}`, ...elsewhere, `, ${stage}`];
}

/** @param {Actor} actor */
export function circumstances({space, state: {routine, taunt, range, effects = [], cooldowns = {}}}) {
    /** @type {Child[][]} */
    const lines = [];
    if (routine) lines.push(routineLine(routine, space));
    if (taunt) lines.push(["Taunted by ", idText(taunt.by), ` until ${clock(taunt.until)}`]);
    if (range) lines.push([`Keeps within ${metres(range)} of its target`]);
    for (const effect of effects) {
        const source = effect.source ? [" from ", idText(effect.source)] : [];
        lines.push([`Effect: ${change(effect)}`, ...source, ` until ${clock(effect.until)}`]);
    }
    for (const [ability, time] of Object.entries(cooldowns))
        lines.push(["Cooldown: ", idText(ability), ` until ${clock(time)}`]);
    if (lines.length > MOST_LINES)
        lines.splice(MOST_LINES, Infinity, [`and ${number(lines.length - MOST_LINES)} more`]);
    return lines.length > 0 && h("div.dim.circumstances", {}, ...lines.map((line) => h("p", {}, ...line)));
}
