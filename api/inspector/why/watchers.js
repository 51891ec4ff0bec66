/** A player's watchers, each with its chance of noticing. */
/** @import {Watch, Watcher} from "../base/types.js" */
import {h} from "../base/dom.js";
import {count, hindrance, metres, number} from "../base/format.js";
import {INK} from "../base/palette.js";
import {state} from "../base/state.js";
import {actionChip, actorCard, actorLink, bar, idText, noteCard} from "../base/widgets.js";
import {nearestFirst} from "./steady.js";

/** @param {Watcher} watcher */
function watcherCard(watcher) {
    const {id, sight, perceived, decision} = watcher;
    const verdict = perceived ? "notices" : hindrance(watcher) || "unaware";
    return actorCard(
        "article.watcher",
        watcher,
        h(
            "header",
            {},
            actorLink(id),
            h("span.dim", {}, metres(watcher.distance)),
            h("span.verdict", {}, verdict),
        ),
        h(
            "div.odds",
            {title: "The chance of noticing, at each roll, given clear sight"},
            bar(watcher.notice_chance, perceived ? INK.noticed : INK.dead),
            h(
                "span.amount",
                {},
                `${Math.round(100 * watcher.notice_chance)}%${sight === "clear" ? "" : " if seen"}`,
            ),
        ),
        decision &&
            h(
                "p.would",
                {},
                "would decide ",
                actionChip(decision.action, decision.behaviour),
                " ",
                decision.target && idText(decision.target),
            ),
    );
}

/** @param {Watch} watch */
export function watchersSummary(watch) {
    if (watch.absence) {
        const [is, notices] = watch.isPreview ? ["would be", "would notice"] : ["is", "notices"];
        const body = watch.absence === "dead" && state.world?.settings.rules === "living";
        const fact = `${state.selectedId} ${is} ${watch.absence}, so no NPC ${notices} them, however near.`;
        return body ? `${fact} One may still find the body.` : fact;
    }
    const names = (watch.unasked ?? []).map((id) => `"${id}"`).join(" and ");
    const gap = names && ` This leaves out ${names}, which a browser can't put in a URL.`;
    return tally(watch) + gap;
}

/** @param {Watch} watch */
function tally({watchers, omitted, isPreview, unasked = [], isCutShort}) {
    if (watchers.length === 0) {
        return isCutShort || unasked.length > 0
            ? "None of the NPCs that were asked would watch this player."
            : "Nobody is watching: no NPC in range is awake, in action and on another side.";
    }
    const npcs = count(watchers.length, "NPC");
    const among = isPreview || omitted > 0 ? `the nearest ${npcs}` : `${npcs} in range`;
    const noticing = watchers.filter((watcher) => watcher.perceived).length;
    return `${isPreview ? "Would be noticed" : "Noticed"} by ${noticing} of ${among}.`;
}

/** @param {Watch} watch */
export function watcherCards({watchers, omitted}) {
    return [
        ...nearestFirst(watchers).map(watcherCard),
        omitted > 0 && noteCard(`${number(omitted)} more, farther off.`),
    ];
}
