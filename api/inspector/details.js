/** The panel of the selected actor: who it is, what it would decide, and why. */
/** @import {Actor, Decision, Explanation} from "./types.js" */
import {circumstances} from "./circumstances.js";
import {byId, h, onAction, render, setText} from "./dom.js";
import {proposeAll} from "./draft.js";
import {explanationCards, roleCards} from "./explanation.js";
import {aim, clock, metres, number, sentence} from "./format.js";
import {RANGES} from "./paint_selection.js";
import {colourOf, colourOfActor, INK, isDead} from "./palette.js";
import {reveal} from "./selection.js";
import {on, state, update, view} from "./state.js";
import {watcherCards, watchersSummary} from "./watchers.js";
import {actionChip, emptyNote, glyph, idText} from "./widgets.js";

const target = byId("target", HTMLInputElement);

/** @type {Map<string, boolean>} the cards that have been opened or shut; of the rest, the first is open */
const folds = new Map();

/**
 * @param {string} id
 * @param {number} index
 */
function isOpen(id, index) {
    return folds.get(id) ?? index === 0;
}

/** @param {Actor} actor */
function heading(actor) {
    const facts = [
        actor.kind,
        actor.guard && "guard",
        actor.moved_by === "npcd" && "moved by npcd",
        actor.sneaking && "sneaking",
        actor.asleep && (actor.state.woken ? "woken" : "asleep"),
        isDead(actor) ? "dead" : `health ${number(actor.health)}/${number(actor.max_health)}`,
        actor.space !== state.spaceId && `in ${actor.space}`,
        actor.authority && `held by ${actor.authority}`,
    ];
    const {template} = actor;
    return h(
        "header",
        {},
        h("h2", {title: actor.id}, glyph(actor.kind, colourOfActor(actor)), idText(actor.id)),
        h("p.dim", {}, facts.filter(Boolean).join(" · ")),
        template &&
            h(
                "p.dim.heritage",
                {},
                "template ",
                h("button.link", {type: "button", "data-template": template}, idText(template)),
            ),
    );
}

/**
 * @param {string} label
 * @param {Partial<Decision>} decision
 * @param {string} aside
 */
function decisionRow(label, decision, aside) {
    return h(
        "div.decision",
        {"data-key": label},
        h("span.dim", {}, label),
        actionChip(decision.action ?? "none", decision.behaviour),
        h("span.whom", {}, decision.target ? idText(decision.target) : aim(decision)),
        h("span.dim", {}, aside),
    );
}

/**
 * @param {Actor} npc
 * @param {Explanation} explanation
 */
function verdict(npc, {summary, decision, plan, ranges}) {
    const {baseline} = state;
    return [
        h("p.summary", {"data-preview": baseline !== null, "--colour": colourOf(decision.action)}, summary),
        baseline
            ? decisionRow("Without", baseline, `weight ${number(baseline.weight)}`)
            : decisionRow("Doing", npc.state, `since ${clock(npc.state.since ?? 0)}`),
        decisionRow(baseline ? "What if" : "Would", decision, `weight ${number(decision.weight)}`),
        plan?.detail && h("p.dim.plan", {}, plan.detail),
        h(
            "ul.ranges",
            {"aria-label": "Ranges"},
            ...RANGES.toReversed().map(({key, label, colour}) =>
                h(
                    "li",
                    {},
                    h("span.dim", {}, glyph("range", colour), label),
                    ranges[key] ? metres(ranges[key]) : "none",
                ),
            ),
        ),
    ];
}

function subject() {
    const {selected, selectedId, explanation, watch, selectionError} = state;
    if (!selectedId || !state.world) {
        return [
            h("header", {}, h("h2", {}, "Nobody is selected")),
            h(
                "p.dim",
                {},
                "Select an NPC to see what it would decide and why, or a player to see who notices " +
                    "them. Drag anyone to preview a move.",
            ),
        ];
    }
    return [
        selected ? heading(selected) : h("header", {}, h("h2", {}, idText(selectedId))),
        selected && circumstances(selected),
        selectionError && h("p.error", {}, `Can't explain: ${sentence(selectionError)}`),
        ...(selected && explanation ? verdict(selected, explanation) : []),
        watch &&
            h(
                "p.summary",
                {"data-preview": watch.isPreview, "--colour": INK.noticed},
                watchersSummary(watch),
            ),
    ];
}

const redraw = view(
    ["selectedId", "selected", "explanation", "watch", "selectionError", "worldIsMissing", "link"],
    () => {
        const {explanation, watch, selected, selectionError, world} = state;
        render(byId("subject"), subject());
        render(
            byId("findings"),
            !world
                ? []
                : explanation
                  ? [...roleCards(explanation), ...explanationCards(explanation, isOpen)]
                  : watch
                    ? watcherCards(watch)
                    : [],
        );
        const lack = selectionError ? "Its stats can't be read." : "Select an actor to edit its stats.";
        render(byId("stats-note"), [!selected && emptyNote(lack)]);
        setText(byId("tab-why"), selected?.kind === "player" ? "Watchers" : "Why");
        target.hidden = !selected || selected.kind === "player";
    },
);

on(["selectedId"], () => {
    folds.clear();
    target.value = "";
});
target.addEventListener("change", () => update({targetId: target.value}));
target.addEventListener("input", () => target.value || update({targetId: ""}));

const findings = byId("findings");
onAction(findings, "actor", reveal);
onAction(findings, "remedy", (remedy) => proposeAll(JSON.parse(remedy)));
onAction(findings, "fold", (id) => {
    folds.set(id, !isOpen(id, state.explanation?.candidates.findIndex((other) => other.id === id) ?? -1));
    redraw();
});
