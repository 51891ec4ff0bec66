/** The rows of a candidate's weights, and the buttons that preview remedies. */
/** @import {Candidate, Update, Weight} from "../base/types.js" */
import {h} from "../base/dom.js";
import {number, timeOfDay, words} from "../base/format.js";
import {colourOf} from "../base/palette.js";
import {bar} from "../base/widgets.js";
import {describe} from "../edit/units.js";
import {foldButton, folds} from "./open_rows.js";

/** An ordinary weight, and the least that a sum must reach. Each bar has a tick there. */
const THRESHOLD = 100;

/** The reasons of the weights that are sums. */
const SUMS = ["aggression", "wanted", "below_threshold"];

/** The reasons for a weight of 0 that surprise nobody. Such a row is one line, until it is opened. */
const EVERYDAY = [
    "already_greeted",
    "below_threshold",
    "creature",
    "looked_enough",
    "looked_lately",
    "no_player_near",
    "not_a_target",
    "not_feared",
    "not_guard",
    "not_player",
    "too_far",
];

/**
 * @param {string} id
 * @param {string} field
 * @param {unknown} value
 */
function changeToActor(id, field, value) {
    if (field === "position") return `move ${id}`;
    return field === "facing" ? `turn ${id}` : `${id} ${field} ${describe(field, value)}`;
}

/** @param {Update | undefined} remedy */
export function remedyButton(remedy) {
    if (!remedy) return null;
    const doors = (remedy.spaces ?? []).flatMap((space) => /** @type {{id: string}[]} */ (space.doors));
    const changes = [
        ...(remedy.actors ?? []).flatMap(({id, ...fields}) =>
            Object.entries(fields).map(([field, value]) => changeToActor(id, field, value)),
        ),
        ...Object.entries(remedy.settings ?? {}).map(([name, value]) => `${name} ${describe(name, value)}`),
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
    const parts = Object.entries(terms).map(([name, term]) => {
        const label = name === "distance" ? "points for distance" : words(name);
        return h("span", {}, `${label} `, h("b", {}, number(term)));
    });
    return h("p.terms", {"data-key": "terms"}, ...parts);
}

/** @param {Weight} weight */
function more(weight) {
    return h(
        "div.more",
        {},
        SUMS.includes(weight.reason) && termsOf(weight),
        h("p", {}, weight.detail),
        weight.lost && h("p.lost", {"data-key": "lost"}, h("b", {}, "Not chosen: "), weight.lost.detail),
        remedyButton(weight.remedy),
    );
}

/**
 * A sum that falls short weighs 0, but has a hollow bar that shows how near it came.
 * @param {Candidate} candidate
 * @param {string} action
 * @param {number} longest
 */
function weightRow({id, weights}, action, longest) {
    const weight = weights[action];
    const fallsShort = weight.reason === "below_threshold";
    const sum = Object.values(weight.terms).reduce((total, term) => total + term, 0);
    const outcome = weight.chosen ? "chosen" : weight.lost ? "lost" : fallsShort ? "short" : "zero";
    const key = `${id}\n${action}`;
    // A row that has once been of interest stays open.
    if (!folds.has(key) && !EVERYDAY.includes(weight.reason)) folds.set(key, true);
    const isOpen = folds.get(key) === true;
    return h(
        "div.weight",
        {"data-key": action, "data-outcome": outcome, "--colour": colourOf(action)},
        h("span.action", {}, words(action)),
        bar((fallsShort ? sum : weight.weight) / longest, colourOf(action), THRESHOLD / longest),
        h("span.amount", {}, number(weight.weight)),
        h("span.reason", {title: weight.detail}, weight.chosen ? "✓ " : "", words(weight.reason)),
        foldButton(key, isOpen, `Details of ${words(action)} toward ${id}`),
        isOpen && more(weight),
    );
}

/**
 * The most urgent action comes first, whatever it weighs, so that no row moves.
 * @param {Candidate} candidate
 */
export function weightRows(candidate) {
    const {weights} = candidate;
    const longest = Math.max(1.25 * THRESHOLD, ...Object.values(weights).map(({weight}) => weight));
    return Object.keys(weights)
        .reverse()
        .map((action) => weightRow(candidate, action, longest));
}
