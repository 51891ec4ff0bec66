/** An NPC's explanation: those who matter to it, its roles, everyone else nearby, and its ranges. */
/** @import {Candidate, Explanation, Finding} from "../base/types.js" */
import {h} from "../base/dom.js";
import {hindrance, metres, number, sentence, words} from "../base/format.js";
import {INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {actionChip, actorCard, actorLink, card, glyph, idText, noteCard} from "../base/widgets.js";
import {RANGES} from "../map/paint_selection.js";
import {foldButton, folds} from "./open_rows.js";
import {nearestFirst} from "./steady.js";
import {remedyButton, weightRows} from "./weights.js";

/** What there is to say in place of candidates, by the reason of the decision. */
const OUT_OF_PLAY = new Map([
    ["dead", "The dead perceive nobody and decide nothing."],
    ["suspended", "While it is suspended it perceives nobody, and nobody perceives it."],
]);

/** @type {Set<string>} whose cards have opened by themselves, and so stay near the top */
const notable = new Set();

export function forgetFolds() {
    folds.clear();
    notable.clear();
}

/**
 * Opens the card of whoever the NPC has more than a look for, and the nearest player's, unless the NPC is
 * busy and does not perceive them. Failing those, it opens the first. Only the user shuts one.
 * @param {Explanation} explanation
 */
function openWhatMatters({candidates, decision}) {
    const chosen = decision.action !== "look_at" && candidates.find(({id}) => id === decision.target);
    const players = candidates.filter(({kind}) => kind === "player");
    const hasPlayer = players.some(({id}) => folds.has(id));
    const player = !hasPlayer && players.find(({perceived}) => perceived || !chosen);
    const first = notable.size === 0 && !chosen && !player && candidates[0];
    for (const candidate of [chosen, player, first]) {
        if (!candidate) continue;
        notable.add(candidate.id);
        if (!folds.has(candidate.id)) folds.set(candidate.id, true);
    }
}

/**
 * Shut, it is one line.
 * @param {Candidate} candidate
 */
function candidateCard(candidate) {
    const {id, perceived, awareness, weights} = candidate;
    const isOpen = folds.get(id) === true;
    const verdict = perceived ? "perceived" : hindrance(candidate) || "unnoticed";
    const chance = Math.round(100 * awareness.notice_chance);
    const chosen = Object.keys(weights).find((action) => weights[action].chosen);
    const header = h(
        "header",
        {},
        glyph(candidate.kind, candidate.kind === "player" ? INK.player : INK.label),
        actorLink(id),
        h("span.dim", {}, metres(candidate.distance)),
        chosen && !isOpen && actionChip(chosen),
        h(
            "span.verdict",
            {"data-key": "verdict"},
            verdict,
            !hindrance(candidate) &&
                chance < 100 &&
                h("span.dim", {title: "The chance of noticing, at each roll"}, ` ${chance}%`),
        ),
        foldButton(id, isOpen, `Details of ${id}`),
    );
    if (!isOpen) return actorCard("article.candidate.shut", candidate, header);
    const perception = h("div.perception", {}, h("p", {}, candidate.detail), remedyButton(candidate.remedy));
    return actorCard("article.candidate", candidate, header, perception, ...weightRows(candidate));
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
function roleCards({routine, behaviours, abilities}) {
    const day = routine && [{...routine, id: routine.activity, reason: routine.stage}];
    return Object.entries({Behaviours: behaviours, Abilities: abilities, Routine: day}).map(
        ([title, findings]) =>
            findings &&
            card("section", title, h("header", {}, h("b", {}, title)), ...findings.map(findingRow)),
    );
}

/** @param {Explanation} explanation */
function rangesCard({ranges}) {
    const items = RANGES.toReversed().map(({key, label, colour}) =>
        h(
            "li",
            {},
            h("span.dim", {}, glyph("range", colour), label),
            ranges[key] ? metres(ranges[key]) : "none",
        ),
    );
    return card("section", "Ranges", h("ul.ranges", {"aria-label": "Ranges"}, ...items));
}

/**
 * @param {Explanation} explanation
 * @param {boolean} isBeingRead then no card opens by itself
 */
export function explanationCards(explanation, isBeingRead) {
    const {decision, excluded, omitted} = explanation;
    const absence = OUT_OF_PLAY.get(decision.reason);
    if (absence) return [noteCard(absence)];
    if (!isBeingRead || notable.size === 0) openWhatMatters(explanation);

    const candidates = nearestFirst(explanation.candidates);
    const players = candidates.filter(({kind}) => kind === "player");
    const leading = new Set([...players, ...candidates.filter(({id}) => notable.has(id))]);
    return [
        excluded && noteCard(sentence(excluded.detail)),
        !excluded && candidates.length === 0 && noteCard("Nobody in play is within its scan range."),
        ...[...leading].map(candidateCard),
        ...roleCards(explanation),
        ...candidates.filter((candidate) => !leading.has(candidate)).map(candidateCard),
        omitted > 0 &&
            !state.targetId &&
            noteCard(`${number(omitted)} more, farther off. Ask about one above.`),
        rangesCard(explanation),
    ];
}
