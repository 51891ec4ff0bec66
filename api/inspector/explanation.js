/** An NPC's explanation: its roles, and each candidate with a bar for each weight. */
/** @import {Candidate, Explanation, Finding, Update, Weight} from "./types.js" */
import {h} from "./dom.js";
import {SETTINGS} from "./draft.js";
import {brief, count, hindrance, metres, number, words} from "./format.js";
import {colourOf, INK} from "./palette.js";
import {actorLink, bar, emptyNote, glyph, idText} from "./widgets.js";

/** An ordinary weight, and the least that a sum must reach. Each bar has a tick there. */
const THRESHOLD = 100;

/** @param {Update | undefined} remedy */
function remedyButton(remedy) {
    // The draft holds only actors and settings, and half a remedy would mislead.
    if (!remedy || "hour" in remedy || "spaces" in remedy) return null;
    const changes = [...(remedy.actors ?? []), {...remedy.settings, id: SETTINGS}].flatMap(
        ({id, ...fields}) =>
            Object.entries(fields).map(([field, value]) =>
                field === "position" ? `move ${id}` : `${id} ${field} ${brief(value)}`.trim(),
            ),
    );
    return h(
        "button.remedy",
        {type: "button", "data-remedy": JSON.stringify(remedy)},
        `Preview: ${changes.join(", ")}`,
    );
}

/** @param {Weight} weight */
function sumOfTerms(weight) {
    return Object.values(weight.terms).reduce((sum, term) => sum + term, 0);
}

/**
 * A sum that falls short weighs 0, but has a hollow bar that shows how near it came.
 * @param {string} action
 * @param {Weight} weight
 * @param {number} longest
 * @param {boolean} isOpen
 */
function weightRow(action, weight, longest, isOpen) {
    const fallsShort = weight.reason === "below_threshold";
    // A distance and a range are no sum, and the detail has them already.
    const terms = "range" in weight.terms ? [] : Object.entries(weight.terms);
    const outcome = weight.chosen ? "chosen" : weight.lost ? "lost" : fallsShort ? "short" : "zero";
    return h(
        "div.weight",
        {"data-key": action, "data-outcome": outcome, "--colour": colourOf(action)},
        h("span.action", {}, words(action)),
        bar(
            (fallsShort ? sumOfTerms(weight) : weight.weight) / longest,
            colourOf(action),
            THRESHOLD / longest,
        ),
        h("span.amount", {}, number(weight.weight)),
        h("span.reason", {}, weight.chosen ? "✓ " : "", words(weight.reason)),
        isOpen &&
            h(
                "div.more",
                {},
                terms.length > 0 &&
                    h(
                        "p.terms",
                        {},
                        ...terms.map(([name, term]) =>
                            h("span", {}, `${words(name)} `, h("b", {}, number(term))),
                        ),
                    ),
                h("p", {}, weight.detail),
                weight.lost && h("p.lost", {}, h("b", {}, "Not chosen: "), weight.lost.detail),
                remedyButton(weight.remedy),
            ),
    );
}

/**
 * Its weights have the most urgent action first.
 * @param {Candidate} candidate
 * @param {number} longest
 * @param {boolean} isOpen
 */
function candidateCard(candidate, longest, isOpen) {
    const {id, perceived, awareness} = candidate;
    const verdict = perceived ? "perceived" : hindrance(candidate) || "unnoticed";
    return h(
        "article.card",
        {"data-key": id, "data-perceived": perceived},
        h(
            "header",
            {},
            glyph(candidate.kind, candidate.kind === "player" ? INK.player : INK.label),
            actorLink(id),
            h("span.dim", {title: count(candidate.distance, "unit")}, metres(candidate.distance)),
            h(
                "span.verdict",
                {},
                verdict,
                !hindrance(candidate) &&
                    h(
                        "span.dim",
                        {title: "The chance of noticing, at each roll"},
                        ` ${Math.round(100 * awareness.notice_chance)}%`,
                    ),
            ),
            h(
                "button.icon.fold",
                {
                    type: "button",
                    "data-fold": id,
                    "aria-expanded": String(isOpen),
                    "aria-label": `Details of ${id}`,
                },
                "›",
            ),
        ),
        (isOpen || !perceived) &&
            h("div.perception", {}, h("p", {}, candidate.detail), remedyButton(candidate.remedy)),
        ...Object.entries(candidate.weights)
            .reverse()
            .map(([action, weight]) => weightRow(action, weight, longest, isOpen)),
    );
}

/** @param {Finding} finding */
function findingRow({id, reason, detail, remedy, chosen}) {
    return h(
        "div.finding",
        {"data-key": id, "data-chosen": chosen === true},
        h("span.name", {}, idText(id)),
        h("span.reason", {}, chosen ? "✓ " : "", words(reason)),
        h("div.more", {}, h("p", {}, detail), remedyButton(remedy)),
    );
}

/** @param {Explanation} explanation */
export function roleCards({routine, behaviours, abilities}) {
    const day = routine && [{...routine, id: routine.activity, reason: routine.stage}];
    return Object.entries({Routine: day, Behaviours: behaviours, Abilities: abilities}).map(
        ([title, findings]) =>
            findings &&
            h(
                "section.card",
                // No actor's id has a line break.
                {"data-key": `\n${title}`},
                h("header", {}, h("b", {}, title)),
                ...findings.map(findingRow),
            ),
    );
}

/**
 * @param {Explanation} explanation
 * @param {(id: string, index: number) => boolean} isOpen
 */
export function explanationCards({candidates, excluded, omitted}, isOpen) {
    if (excluded) return [emptyNote(excluded.detail)];
    if (candidates.length === 0) return [emptyNote("Nobody in play is within its scan range.")];
    const weights = candidates.flatMap((candidate) => Object.values(candidate.weights));
    const longest = Math.max(1.25 * THRESHOLD, ...weights.map((weight) => weight.weight));
    return [
        ...candidates.map((candidate, index) =>
            candidateCard(candidate, longest, isOpen(candidate.id, index)),
        ),
        omitted > 0 && emptyNote(`${number(omitted)} more, farther off. Type an id above to ask about one.`),
    ];
}
