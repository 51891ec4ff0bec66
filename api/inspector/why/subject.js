/** The head of the panel: who is selected, and in one sentence how things stand. */
/** @import {Actor, Decision, Explanation} from "../base/types.js" */
/** @import {Child} from "../base/dom.js" */
import {h} from "../base/dom.js";
import {aim, clock, number} from "../base/format.js";
import {colourOf, colourOfActor, INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {actionChip, glyph, idText} from "../base/widgets.js";
import {isRemoved} from "../draft/draft.js";
import {absence, isAsleep, isSet, placedActor, withEffects} from "./vitals.js";
import {watchersSummary} from "./watchers.js";

/**
 * The most telling come first, as the line may be cut short.
 * @param {Actor} actor
 */
function facts(actor) {
    if (placedActor(actor.id)) return `${actor.kind} · only in the draft`;
    const health = ["health", "max_health"].map((field) => number(withEffects(actor, field)));
    return [
        actor.kind,
        isSet(actor, "guard") && "guard",
        isRemoved(actor.id) && "Apply removes it",
        absence(actor) || `health ${health.join("/")}`,
        !absence(actor) && (isAsleep(actor) ? "asleep" : actor.state.woken && "woken"),
        ...["incapacitated", "sneaking"].filter((flag) => !absence(actor) && isSet(actor, flag)),
        actor.space !== state.spaceId && `in ${actor.space}`,
        actor.authority && `held by ${actor.authority}`,
        actor.moved_by === "npcd" && "moved by npcd",
    ]
        .filter(Boolean)
        .join(" · ");
}

/** @param {Actor | null} actor null until it has been read */
function heading(actor) {
    const {selectedId, explanation, watch, at} = state;
    const template = actor?.template;
    const line = actor ? facts(actor) : "";
    return h(
        "header",
        {},
        h("h2", {title: selectedId}, actor && glyph(actor.kind, colourOfActor(actor)), idText(selectedId)),
        template &&
            h(
                "p.dim.heritage",
                {"data-key": "heritage"},
                "template ",
                h("button.link", {type: "button", "data-template": template}, idText(template)),
            ),
        h(
            "p.dim.facts",
            {title: line},
            at !== null && h("b.then", {}, `As it was at ${clock((explanation ?? watch)?.time ?? at)}`),
            line,
        ),
    );
}

/**
 * @param {string} text
 * @param {string} colour
 * @param {boolean | undefined} isPreview
 */
function summary(text, colour, isPreview) {
    return h("p.summary", {"data-key": "summary", "data-preview": isPreview, "--colour": colour}, text);
}

/**
 * @param {string} label
 * @param {...Child} cells
 */
function row(label, ...cells) {
    return h("div.decision", {"data-key": label}, h("span.dim", {}, label), ...cells);
}

/**
 * @param {string} label
 * @param {Partial<Decision>} decision
 * @param {string} aside
 */
function decisionRow(label, decision, aside) {
    return row(
        label,
        actionChip(decision.action ?? "none", decision.behaviour),
        h("span.whom", {title: aim(decision)}, decision.target ? idText(decision.target) : aim(decision)),
        h("span.dim.aside", {}, aside),
    );
}

/**
 * @param {Actor} npc
 * @param {Explanation} explanation
 */
function npcVerdict(npc, explanation) {
    const {decision} = explanation;
    const {baseline} = state;
    const isPreview = baseline !== null || placedActor(npc.id) !== undefined;
    return [
        summary(explanation.summary, colourOf(decision.action), isPreview),
        baseline && decisionRow("Without", baseline, `weight ${number(baseline.weight)}`),
        !isPreview && decisionRow("Doing", npc.state, `since ${clock(npc.state.since ?? 0)}`),
        decisionRow(isPreview ? "What if" : "Would", decision, `weight ${number(decision.weight)}`),
    ];
}

/**
 * @param {string} label
 * @param {string[]} ids
 */
function idsRow(label, ids) {
    const names = ids.flatMap((id, index) => [index > 0 && ", ", idText(id)]);
    return row(label, h("span.whom", {title: ids.join(", ")}, ...(ids.length > 0 ? names : ["nobody"])));
}

/** @param {Actor} player */
function standing(player) {
    const wanted = idsRow("Wanted by", player.state.wanted_by ?? []);
    wanted.append(h("span.dim.aside", {}, `bounty ${number(withEffects(player, "bounty"))}`));
    return [wanted, idsRow("Fighting", player.state.opponents ?? [])];
}

export function subject() {
    const {selected, selectedId, explanation, watch, selectionError} = state;
    if (!selectedId || !state.world) {
        return [
            h("header", {}, h("h2", {}, "Nobody is selected")),
            h(
                "p.dim",
                {},
                "Click an NPC to see what it would decide and why, or a player to see who notices " +
                    "them. Drag anyone to preview a move.",
            ),
        ];
    }
    if (selectionError) return [heading(selected), h("p.error", {}, selectionError)];
    if (selected && explanation) return [heading(selected), ...npcVerdict(selected, explanation)];
    if (!selected || !watch) return [heading(selected)];
    const tally = summary(watchersSummary(watch), watch.absence ? INK.faint : INK.noticed, watch.isPreview);
    return [heading(selected), tally, ...standing(selected)];
}
