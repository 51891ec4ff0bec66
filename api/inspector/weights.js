/** The rows of a candidate's weights, and the buttons that preview remedies. */
/** @import {Update, Weight} from "./types.js" */
import {h} from "./dom.js";
import {brief, fieldValue, number, timeOfDay, words} from "./format.js";
import {colourOf} from "./palette.js";
import {bar} from "./widgets.js";

/** An ordinary weight, and the least that a sum must reach. Each bar has a tick there. */
const THRESHOLD = 100;

/**
 * @param {string} id
 * @param {string} field
 * @param {unknown} value
 */
function changeToActor(id, field, value) {
    if (field === "position") return `move ${id}`;
    return field === "facing" ? `turn ${id}` : `${id} ${field} ${fieldValue(field, value)}`;
}

/** @param {Update | undefined} remedy */
export function remedyButton(remedy) {
    if (!remedy) return null;
    const doors = (remedy.spaces ?? []).flatMap((space) => /** @type {{id: string}[]} */ (space.doors));
    const changes = [
        ...(remedy.actors ?? []).flatMap(({id, ...fields}) =>
            Object.entries(fields).map(([field, value]) => changeToActor(id, field, value)),
        ),
        ...Object.entries(remedy.settings ?? {}).map(([name, value]) => `${name} ${brief(value)}`),
        ...doors.map(({id}) => `open ${id}`),
        ...(remedy.hour === undefined ? [] : [`hour ${timeOfDay(remedy.hour)}`]),
    ];
    const text = `Preview: ${changes.join(", ")}`;
    return h("button.remedy", {type: "button", "data-remedy": JSON.stringify(remedy), title: text}, text);
}

/**
 * The parts of a sum. They are points, even the one that is named for the distance.
 * @param {Weight} weight
 */
function termsOf({terms}) {
    const parts = Object.entries(terms).map(([name, term]) =>
        h("span", {}, name === "distance" ? "points for distance " : `${words(name)} `, h("b", {}, number(term))),
    );
    return h("p.terms", {"data-key": "terms"}, ...parts);
}

/**
 * A sum that falls short weighs 0, but has a hollow bar that shows how near it came.
 * @param {string} action
 * @param {Weight} weight
 * @param {number} longest
 */
function weightRow(action, weight, longest) {
    const fallsShort = weight.reason === "below_threshold";
    const sum = Object.values(weight.terms).reduce((total, term) => total + term, 0);
    const isSum = fallsShort || ["aggression", "wanted"].includes(weight.reason);
    const outcome = weight.chosen ? "chosen" : weight.lost ? "lost" : fallsShort ? "short" : "zero";
    return h(
        "div.weight",
        {"data-key": action, "data-outcome": outcome, "--colour": colourOf(action)},
        h("span.action", {}, words(action)),
        bar((fallsShort ? sum : weight.weight) / longest, colourOf(action), THRESHOLD / longest),
        h("span.amount", {}, number(weight.weight)),
        h("span.reason", {title: words(weight.reason)}, weight.chosen ? "✓ " : "", words(weight.reason)),
        h(
            "div.more",
            {},
            isSum && weight.weight > 0 && termsOf(weight),
            h("p", {}, weight.detail),
            weight.lost && h("p.lost", {"data-key": "lost"}, h("b", {}, "Not chosen: "), weight.lost.detail),
            remedyButton(weight.remedy),
        ),
    );
}

/**
 * The most urgent action comes first, whatever it weighs, so that no row moves.
 * @param {Record<string, Weight>} weights
 */
export function weightRows(weights) {
    const longest = Math.max(1.25 * THRESHOLD, ...Object.values(weights).map(({weight}) => weight));
    return Object.entries(weights)
        .reverse()
        .map(([action, weight]) => weightRow(action, weight, longest));
}
