/** What holds for an actor just now: its plan, threat, effects, leash, routine and cooldowns. */
/** @import {Child} from "../base/dom.js" */
/** @import {Actor, Effect, Explanation, Opponent, Routine} from "../base/types.js" */
import {h} from "../base/dom.js";
import {change, clock, metres, number, place} from "../base/format.js";
import {colourOf} from "../base/palette.js";
import {span} from "../base/points.js";
import {actorLink, bar, card, idText} from "../base/widgets.js";
import {withEffects} from "./vitals.js";

/** Of each kind. */
const MOST_LINES = 6;

/**
 * @param {string} key
 * @param {Child[]} text
 * @param {string} [aside]
 */
function line(key, text, aside) {
    const amount = aside && h("span.amount", {}, aside);
    return h("div.circumstance", {"data-key": key}, h("p", {}, ...text), amount);
}

/** @param {string} text */
function label(text) {
    return h("b", {}, `${text}: `);
}

/**
 * @param {string} kind
 * @param {HTMLElement[]} lines
 */
function atMost(kind, lines) {
    const rest = lines.length - MOST_LINES;
    return rest > 1 ? [...lines.slice(0, MOST_LINES), line(kind, [`and ${number(rest)} more`])] : lines;
}

/**
 * @param {string} key
 * @param {Child[]} text
 * @param {number} until
 * @param {number} now
 */
function timedLine(key, text, until, now) {
    const left = Math.ceil(Math.max(0, until - now));
    return line(key, [...text, h("span.dim", {}, ` until ${clock(until)}`)], `${number(left)} s left`);
}

/**
 * The greatest threat has a full bar.
 * @param {Opponent[]} opponents
 * @param {number} now
 */
function threatLines(opponents, now) {
    const greatest = Math.max(1, ...opponents.map(({threat}) => threat));
    const shown = opponents.toSorted((a, b) => b.threat - a.threat).slice(0, MOST_LINES);
    // They keep the daemon's order, so that no row moves when one overtakes another.
    const rows = opponents
        .filter((opponent) => shown.includes(opponent))
        .map(({id, threat, seen, seen_at}) =>
            h(
                "div.threat",
                {"data-key": id, title: `Last seen at ${place(seen_at)}`},
                actorLink(id),
                bar(threat / greatest, colourOf("fight")),
                h("span.amount", {}, number(threat)),
                h("span.dim.seen", {}, now - seen < 1 ? "seen now" : `seen ${Math.floor(now - seen)} s ago`),
            ),
        );
    const rest = opponents.length - shown.length;
    const title = rest > 0 ? `Threat, leaving out ${number(rest)} lesser` : "Threat";
    return rows.length > 0 && h("div.threats", {"data-key": "threats"}, h("b", {}, title), ...rows);
}

/**
 * @param {Effect[]} effects
 * @param {number} now
 */
function effectLines(effects, now) {
    return effects.map((effect) => {
        const source = effect.source ? [" from ", idText(effect.source)] : [];
        const text = [label("Effect"), change(effect), ...source];
        return timedLine(`effect ${effect.field}`, text, effect.until, now);
    });
}

/**
 * @param {string} guard
 * @param {string} culprit
 */
function errandLine(guard, culprit) {
    return line("errand", [label("Witness"), "must tell ", actorLink(guard), " about ", actorLink(culprit)]);
}

/**
 * An NPC with a routine counts its leash from its post, and has none while it has no post.
 * @param {Actor} npc
 * @param {Explanation} explanation
 */
function leashLine(npc, {routine, state}) {
    const leash = withEffects(npc, "leash");
    const centre = state.routine ? routine?.post : (npc.home ?? npc.position);
    if (leash <= 0 || !centre) return null;
    const distance = span(npc.position, centre);
    return h(
        "div.circumstance.leash",
        {"data-key": "leash", title: `How far it is from ${state.routine ? "its post" : "home"}`},
        h("p", {}, label("Leash"), `${metres(distance)} out of ${metres(leash)}`),
        bar(distance / leash, colourOf(distance > leash ? "fight" : "return")),
    );
}

/**
 * @param {Routine} routine
 * @param {string} ownSpace
 */
function routineLine({activity, point, space, arrived, asleep, interrupted}, ownSpace) {
    const stage = interrupted ? "interrupted" : asleep ? "asleep" : arrived ? "arrived" : "on its way";
    const elsewhere = space === ownSpace ? [] : [" in ", idText(space)];
    return line("routine", [label("Routine"), idText(activity), ` at ${place(point)}`, ...elsewhere], stage);
}

/**
 * @param {Actor} actor as the draft has it, during a preview
 * @param {Explanation | null} explanation
 * @param {number} now
 */
export function circumstances(actor, explanation, now) {
    const {routine, taunt, range, effects = [], cooldowns = {}} = (explanation ?? actor).state;
    const {detail, guard, culprit} = explanation?.plan ?? {};
    const waits = Object.entries(cooldowns).map(([id, until]) =>
        timedLine(`cooldown ${id}`, [label("Cooldown"), idText(id)], until, now),
    );
    const lines = [
        threatLines(explanation?.opponents ?? [], now),
        taunt && timedLine("taunt", [h("b", {}, "Taunted"), " by ", idText(taunt.by)], taunt.until, now),
        guard && culprit && errandLine(guard, culprit),
        ...atMost("effects", effectLines(effects, now)),
        explanation && leashLine(actor, explanation),
        routine && routineLine(routine, actor.space),
        range ? line("range", [label("Range"), `keeps within ${metres(range)} of its target`]) : null,
        ...atMost("cooldowns", waits),
        detail && h("p.dim.plan", {"data-key": "plan"}, detail),
    ].filter(Boolean);
    return lines.length > 0 && card("section.circumstances", "Now", ...lines);
}
