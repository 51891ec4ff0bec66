/** The fields that hold lengths. People see and type those in metres; npcd has game units or rule units. */
import {brief, count, LENGTHS, place, SPEEDS, timeOfDay} from "../base/format.js";
import {RULE_UNITS_PER_METRE, unitsPerMetre} from "../map/camera.js";

const PLACES = ["position", "home", "at", "patrol"];
const INNER_LENGTHS = ["range", "min_range", "wander", "distance"];
const RULE_RANGES = ["scan_range", "look_range", "glimpse_range", "concealed_range"];
const RULE_LENGTHS = [...RULE_RANGES, "territory", "fAlarmRadius", "iGreetDistanceMultiplier"];
const PER_RULE_UNIT = ["fFightDistanceMultiplier", "fSneakDistanceMultiplier"];

/** What one item of a long list is called. */
const ITEMS = new Map(
    Object.entries({routine: "task", relations: "stance", enemies: "feud", when: "condition"}),
);

/** For the fields whose description in the contract is about their format. */
const PURPOSES = new Map(
    Object.entries({
        facing: "The way that it looks, as a direction.",
        space: "The area that it is in, such as a town or a dungeon.",
    }),
);

const ROUNDED = new Intl.NumberFormat("en", {maximumSignificantDigits: 4});

/** @typedef {{scale: number, symbol: string}} Unit npcd's number is `scale` times the one on show */

/**
 * @param {string} field
 * @returns {Unit}
 */
export function unitOf(field) {
    if ([...PLACES, ...LENGTHS, ...INNER_LENGTHS].includes(field))
        return {scale: unitsPerMetre(), symbol: "m"};
    if (SPEEDS.includes(field)) return {scale: unitsPerMetre(), symbol: "m/s"};
    if (RULE_LENGTHS.includes(field)) return {scale: RULE_UNITS_PER_METRE, symbol: "m"};
    if (PER_RULE_UNIT.includes(field)) return {scale: 1 / RULE_UNITS_PER_METRE, symbol: "/m"};
    return {scale: 1, symbol: ""};
}

/**
 * A number as it is shown for editing.
 * @param {number} value
 * @param {Unit} unit
 */
export function inUnit(value, {scale}) {
    return Number.isInteger(value / scale) ? String(value / scale) : brief(value / scale);
}

/**
 * A field's value in a few words.
 * @param {string} field
 * @param {any} value
 */
export function describe(field, value) {
    const unit = unitOf(field);
    const item = ITEMS.get(field);
    if (item) return count(value.length, item);
    if (field === "hour") return timeOfDay(value);
    if (field === "abilities") return brief(value.map((/** @type {any} */ {id}) => id));
    if (field === "doors")
        return value.map((/** @type {any} */ {id, open}) => `${id} ${open ? "open" : "shut"}`).join(", ");
    if (PLACES.includes(field)) return place(value);
    if (typeof value === "number")
        return unit.symbol ? `${ROUNDED.format(value / unit.scale)} ${unit.symbol}` : brief(value);
    if (typeof value !== "object" || Array.isArray(value)) return brief(value);
    const pairs = Object.entries(value).map(([key, part]) => `${key} ${brief(part)}`);
    return pairs.join(", ") || "none";
}

/**
 * The contract's description of a field, without what it says of units that the page does not show.
 * @param {string} field
 * @param {string} [description]
 */
export function helpFor(field, description = "") {
    const text = (PURPOSES.get(field) ?? description)
        .replace(/, in game units( a second)?|In (game|rule) units\. ?| The default scales.*/g, "")
        .replace("per unit of distance", "per metre")
        .replaceAll("`", "");
    if (!RULE_RANGES.includes(field)) return text;
    return text.replace(/\d+(?= under)/, (units) => describe(field, Number(units)));
}
