/** Numbers and times as people type them. */

/** As in "12,500.5" or "1 000". Any other comma is a decimal point. */
const THOUSANDS = /^-?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/;

const CLOCK_TIME = /^(\d\d?)(?:[:.h ]?([0-5]\d))? ?([ap]m|h)?$/;
const HOURS_AND_TENTHS = /^\d\d?[.,]\d$/;

/**
 * The text as `Number` reads it: "1.5" for "1,5 m".
 * @param {string} text
 * @param {string} [symbol] of the unit, which may follow the number
 */
export function plainNumber(text, symbol = "") {
    const typed = text.trim();
    const bare = typed.endsWith(symbol) ? typed.slice(0, typed.length - symbol.length).trim() : typed;
    return THOUSANDS.test(bare) ? bare.replace(/[, ]/g, "") : bare.replace(",", ".");
}

/**
 * What to say of a number whose comma could be either; empty for any other.
 * @param {string} text
 */
export function commaFault(text) {
    const [, whole, rest] = /^\s*(-?[1-9]\d{0,2}),(\d{3})[^\d.,]*$/.exec(text) ?? [];
    return whole ? `That could be ${whole}${rest} or ${Number(`${whole}.${rest}`)}. Type one of those.` : "";
}

/**
 * 8.5 for "8:30", "8.30", "0830", "8:30 am" or "8.5". NaN if it is no time of day.
 * @param {string} text
 */
export function hourOf(text) {
    const typed = text.trim().toLowerCase();
    const [, hours, minutes = 0, suffix] = CLOCK_TIME.exec(typed) ?? [];
    let hour = Number(HOURS_AND_TENTHS.test(typed) ? plainNumber(typed) : hours) + Number(minutes) / 60;
    if (suffix === "am" || suffix === "pm") hour = hour < 13 ? (hour % 12) + (suffix === "pm" ? 12 : 0) : NaN;
    return hour <= 24 ? hour : NaN;
}
