/** The controls at the foot of the map during play, with how she stands and what to try next. */
/** @import {Act} from "./acts.js" */
/** @import {Session} from "./state.js" */
import {byId, h, onAction, render} from "../base/dom.js";
import {number} from "../base/format.js";
import {on, state, view} from "../base/state.js";
import {actorLink, bar, idText} from "../base/widgets.js";
import {reveal} from "../why/selection.js";
import {ACTS, isWanted, obstacleTo, tryAct} from "./acts.js";
import {newsOf} from "./news.js";
import {play, standstill} from "./state.js";

const MOST_NAMED = 2;

/** Each is shown until the user has tried that. */
const HINTS = Object.entries({
    walk: "Walk with W A S D or the arrows, or click where to go. Hold Shift to run.",
    throw: "Point near a guard and press T. The stone draws him off his post.",
    steal: "Steal from baker-maud or smith-orrin. A witness will run for a guard.",
    why: "Click any NPC to see why it does what it does.",
    sneak: "Sneak behind someone's back, and watch who notices you.",
    strike: "Leave by the gate in the east wall, and strike a bandit. He will call for help.",
    door: "Run back in, and shut the gate on whoever follows.",
});

const hud = h("section", {id: "play-hud", "aria-label": "Play", hidden: true});
byId("stage").append(hud);

/** @param {Session} session */
function hintFor(session) {
    if (state.world?.clock === "manual") return "The world is paused: you can move, but no time passes.";
    if (!session.isDemo)
        return "NPCs answer what you do. Health and bounty change only if a game keeps score.";
    if (isWanted(session)) return "You are wanted. Pay a guard the fine, or try to shake him off.";
    const hint = HINTS.find(([name]) => !session.tried.has(name));
    return hint?.[1] ?? "Change a guard's stats or template, and try it all again. Esc stops playing.";
}

/** @param {Session} session */
function message(session) {
    const {remark} = session;
    const trouble = standstill(session);
    const tone = trouble ? "trouble" : !remark ? "hint" : remark.isRefusal ? "refusal" : "deed";
    const text = trouble || (remark?.text ?? hintFor(session));
    return h("p", {id: "play-message", role: "status", "data-tone": tone}, text);
}

/** @param {Session} session */
function noticers({watchers}) {
    const ids = watchers.filter(({perceived}) => perceived).map(({id}) => id);
    if (ids.length === 0) return h("span.dim", {id: "play-noticed"}, "Nobody notices you");
    const others = ids.slice(MOST_NAMED);
    return h(
        "span",
        {id: "play-noticed"},
        h("span.dim", {}, "Noticed by"),
        ...ids.slice(0, MOST_NAMED).map((id) => actorLink(id, {"data-key": id})),
        others.length > 0 && h("span.dim", {title: others.join(", ")}, `+${others.length}`),
    );
}

/** @param {Session} session */
function standing(session) {
    const {id, health, max_health: most, bounty} = session.actor;
    return h(
        "div.standing",
        {},
        h("b", {}, idText(id)),
        h(
            "span",
            {id: "play-health"},
            h("span.dim", {}, "Health"),
            bar(health / most || 0, health > most / 3 ? "var(--good)" : "var(--bad)"),
            number(health),
        ),
        h(
            "span",
            {id: "play-bounty", "data-wanted": isWanted(session)},
            h("span.dim", {}, "Bounty"),
            number(bounty),
        ),
        noticers(session),
    );
}

/**
 * One that can't be used stays in reach of a click and of Tab, so that it can say why.
 * @param {Session} session
 * @param {Act} act
 */
function actButton(session, act) {
    const obstacle = obstacleTo(session, act);
    return h(
        "button",
        {
            type: "button",
            "data-act": act.name,
            "aria-keyshortcuts": act.key,
            "aria-pressed": act.isOn && String(act.isOn(session)),
            "aria-disabled": String(obstacle !== ""),
            title: obstacle || undefined,
        },
        h("kbd", {"aria-hidden": "true"}, act.key),
        act.label(session),
    );
}

/** @param {Session} session */
function news({news: events, id}) {
    return h(
        "ul",
        {id: "play-news", "aria-label": "What NPCs have done about you", "aria-live": "polite"},
        ...events
            .toReversed()
            .map((event) =>
                h("li", {"data-key": event.seq}, actorLink(event.actor), ` ${newsOf(event, id)}`),
            ),
    );
}

view(["play", "world", "link", "isSilent", "isHeld", "storageFault"], () => {
    const {session} = play;
    if (!session && hud.contains(document.activeElement)) byId("map").focus();
    hud.hidden = !session;
    if (!session) return render(hud, []);
    const acts = h("div.acts", {}, ...ACTS.map((act) => actButton(session, act)));
    render(hud, [news(session), h("div.controls", {}, standing(session), acts, message(session))]);
});

onAction(hud, "act", (name) => {
    const act = ACTS.find((candidate) => candidate.name === name);
    if (play.session && act) tryAct(play.session, act);
});
onAction(hud, "actor", reveal);
on(["explanation"], () => state.explanation && play.session?.tried.add("why"));
