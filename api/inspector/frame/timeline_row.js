/** An event as a row of the timeline. */
/** @import {Child} from "../base/dom.js" */
/** @import {WorldEvent} from "../base/types.js" */
import {h} from "../base/dom.js";
import {aim, change, clock, metres, number, place, words} from "../base/format.js";
import {plain} from "../base/search.js";
import {actionChip, actorLink, idText} from "../base/widgets.js";

const MOST_NAMED = 4;

/**
 * @param {string} verb
 * @param {string[]} ids
 * @returns {Child[]}
 */
function naming(verb, ids = []) {
    if (ids.length === 0) return [];
    const others = ids.slice(MOST_NAMED);
    return [
        verb && h("span.dim", {}, verb),
        ...ids.slice(0, MOST_NAMED).map((id) => actorLink(id, {tabindex: -1})),
        others.length > 0 && h("span.dim", {title: others.join(", ")}, `and ${number(others.length)} more`),
    ];
}

/**
 * @param {WorldEvent} event
 * @returns {Child[]}
 */
function happening(event) {
    const target = event.target ? [event.target] : [];
    switch (event.type) {
        case "action":
            return [
                actionChip(event.action ?? "none", event.behaviour),
                ...naming(event.action === "report" ? "to" : "", target),
                aim(event) && h("span.dim", {title: aim(event)}, aim(event)),
            ];
        case "woke":
            return [h("span.dim", {}, "wakes up")];
        case "found_body":
            return naming("finds the body of", target);
        case "crime":
            return [
                h("span.dim", {}, "learns of ", idText(event.crime ?? "")),
                ...naming("by", target),
            ];
        case "reset":
            if (!event.target) return [h("span.dim", {}, "gives up")];
            return naming(event.reason === "blow" ? "evades a blow from" : "gives up on", target);
        case "path": {
            const {points = []} = event;
            const text = `${points.length > 1 ? "heads for" : "stands at"} ${place(points.at(-1) ?? [])}`;
            return [h("span.dim", {title: text}, text)];
        }
        case "arrived":
            return event.target ? naming("reaches", target) : [h("span.dim", {}, "arrives")];
        case "entered":
            return [
                h("span.dim", {}, "enters ", idText(event.space), " from ", idText(event.previous ?? "")),
            ];
        case "attack": {
            if (!event.ability) return naming("attacks", target);
            const use = h("span.dim", {}, "uses ", idText(event.ability));
            return event.target === event.actor ? [use] : [use, ...naming("on", target)];
        }
        case "effect_ended":
            return [
                h("span.dim", {}, `no longer has ${change(event)}`),
                ...naming("from", event.source ? [event.source] : []),
            ];
        case "activity":
            return [
                h(
                    "span.dim",
                    {},
                    event.resumed ? "resumes " : "begins ",
                    idText(event.activity ?? ""),
                    ` at ${place(event.point ?? [])}`,
                    ...(event.to_space ? [" in ", idText(event.to_space)] : []),
                ),
            ];
        case "waypoint":
            return [h("span.dim", {}, `goes on to ${place(event.point ?? [])}`)];
        case "fell_asleep":
            return [h("span.dim", {}, "falls asleep")];
        case "awareness":
            return [...naming("notices", event.noticed), ...naming("loses", event.lost)];
        case "sight_query":
            return naming("asks if it can see", event.targets);
        case "storm":
            return [h("span.dim", {}, event.shielding ? "shields its face" : "stops shielding")];
        case "removed":
            return [h("span.dim", {}, "leaves the world")];
        case "authority":
            return [
                h(
                    "span.dim",
                    {},
                    `passes from ${event.previous ?? "nobody"} to ${event.authority ?? "nobody"}`,
                ),
            ];
        default:
            return [];
    }
}

/** @param {WorldEvent} event */
function particulars({reason, style, weight, bounty, victim, witnesses, speed, range}) {
    const facts = [
        words(reason ?? style ?? ""),
        weight && `weight ${number(weight)}`,
        bounty !== undefined && `bounty ${number(bounty)}`,
        speed && `${metres(speed)}/s`,
        range && `within ${metres(range)}`,
    ];
    return h(
        "span.dim.why",
        {title: witnesses && `Seen by ${witnesses.join(", ")}`},
        ...(victim ? ["against ", idText(victim), " · "] : []),
        facts.filter(Boolean).join(" · "),
    );
}

let rowsBuilt = 0;

/** @param {WorldEvent} event */
function build(event) {
    return h(
        "div.event",
        {"data-key": ++rowsBuilt, title: event.space},
        h("button.time", {type: "button", tabindex: -1, "data-time": event.time}, clock(event.time)),
        h("span.dim.type", {}, words(event.type)),
        actorLink(event.actor, {tabindex: -1, "data-row": true}),
        h("span.happening", {}, ...happening(event)),
        particulars(event),
    );
}

/**
 * @param {Node} node
 * @returns {string} its text and its tooltips
 */
function textOf(node) {
    if (!(node instanceof HTMLElement)) return node.textContent ?? "";
    return [node.title, ...[...node.childNodes].map(textOf)].join(" ");
}

/**
 * An event never changes, so what is made of it is made once.
 * @template T
 * @param {(event: WorldEvent) => T} make
 * @returns {(event: WorldEvent) => T}
 */
function once(make) {
    const made = new WeakMap();
    return (event) => made.get(event) ?? made.set(event, make(event)).get(event);
}

export const rowOf = once(build);

/** All that an event's row says, for the filter. It comes from the row, so the two can't disagree. */
export const wordsOf = once((event) => plain(textOf(build(event))));
