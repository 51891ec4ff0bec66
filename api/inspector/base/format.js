/** Numbers and names as people read them. */
import {state} from "./state.js";

const SHORT = new Intl.NumberFormat("en", {maximumFractionDigits: 1});
const SMALL = new Intl.NumberFormat("en", {maximumSignificantDigits: 3});
const ROUGH = new Intl.NumberFormat("en", {maximumSignificantDigits: 2});

/** @param {number} value */
export function number(value) {
    return (Math.abs(value) < 10 ? SMALL : SHORT).format(value + 0);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
    return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {number} units of the game */
function inMetres(units) {
    return units / (state.world?.units_per_metre ?? 1);
}

/** @param {number} units of the game */
export function metres(units) {
    const length = inMetres(units);
    return `${(Math.abs(length) < 1 ? ROUGH : SHORT).format(length)} m`;
}

/**
 * As in "2:05.3", or "1:02:05.3".
 * @param {number} seconds
 */
export function clock(seconds) {
    const tenths = Math.floor(seconds * 10 + 1e-6);
    const minutes = Math.floor(tenths / 600);
    const rest = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
    if (minutes < 60) return `${minutes}:${rest}`;
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/**
 * As in "07:30".
 * @param {number} hour
 */
export function timeOfDay(hour) {
    const minutes = Math.floor(hour * 60 + 1e-6);
    return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/** The fields of an actor that are lengths, and those that are speeds. */
export const LENGTHS = ["height", "reach", "leash", "view_range", "help_range", "safe_distance"];
export const SPEEDS = ["speed", "run_speed"];

/**
 * What an effect does, as in "calm +100", or "incapacitated" for a flag.
 * @param {{field?: string, amount?: number}} effect
 */
export function change({field = "", amount}) {
    if (amount === undefined) return field;
    const size = [...LENGTHS, ...SPEEDS].includes(field) ? metres(amount) : number(amount);
    return `${field} ${amount < 0 ? "" : "+"}${size}${SPEEDS.includes(field) ? "/s" : ""}`;
}

/**
 * An action, reason or type, without its underscores. Never for an id.
 * @param {string} name
 */
export function words(name) {
    return name.replaceAll("_", " ");
}

/**
 * What an action with no target is aimed at, in words that follow its name. Empty for any other.
 * @param {Partial<import("./types.js").Decision>} decision
 */
export function aim({action, target, reason = "", point}) {
    if (target || !action || action === "none" || action === "custom") return "";
    const goal = reason === "going_back" ? "to its post" : "home";
    const what = action === "return" ? goal : `a ${words(reason)}`;
    return point ? `${what} at ${place(point)}` : what;
}

/**
 * As in "[12.5, -3, 0] m".
 * @param {number[]} point in units of the game
 */
export function place(point) {
    return `${brief(point.map((part) => Number(inMetres(part).toFixed(1))))} m`;
}

const UNSENSED = ["asleep", "concealed", "beyond_view", "outside_view"];

/**
 * What keeps an NPC from perceiving someone, whatever it rolls. Empty if nothing does.
 * @param {{sense: string, sight: string}} view
 */
export function hindrance({sense, sight}) {
    if (UNSENSED.includes(sense)) return words(sense);
    return sight === "clear" ? "" : "out of sight";
}

/**
 * One of the daemon's details, as a sentence to stand after a colon or by itself.
 * @param {string} detail
 */
export function sentence(detail) {
    return detail.endsWith(".") ? detail : `${detail}.`;
}

/**
 * Any field's value, briefly.
 * @param {unknown} value
 * @returns {string}
 */
export function brief(value) {
    if (typeof value === "number") return String(Number(value.toPrecision(7)));
    if (Array.isArray(value)) return `[${value.map(brief).join(", ")}]`;
    return typeof value === "string" && value ? value : JSON.stringify(value);
}
