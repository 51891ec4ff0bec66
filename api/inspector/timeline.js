/** The list of events, newest first. */
/** @import {Child} from "./dom.js" */
/** @import {WorldEvent} from "./types.js" */
import {byId, h, onAction, render, renderOptions, roam} from "./dom.js";
import {entries, filterFeed, MOST_KEPT} from "./feed.js";
import {aim, change, clock, metres, number, place, words} from "./format.js";
import {choicesOf} from "./schema.js";
import {reveal} from "./selection.js";
import {on, state, view} from "./state.js";
import {actionChip, actorLink, emptyNote, idText} from "./widgets.js";

const MOST_ROWS = 100;
const MOST_NAMED = 4;

const list = byId("events");
const type = byId("event-type", HTMLSelectElement);
const search = byId("event-search", HTMLInputElement);
const onlySelected = byId("event-selected", HTMLInputElement);
const hold = byId("event-hold", HTMLInputElement);

/** The entries on show, which stay as they are while `hold` is ticked. */
let shown = [...entries];

/**
 * @param {string} verb
 * @param {string[]} ids
 * @returns {Child[]}
 */
function naming(verb, ids = []) {
    if (ids.length === 0) return [];
    return [
        verb && h("span.dim", {}, verb),
        ...ids.slice(0, MOST_NAMED).map((id) => actorLink(id, {tabindex: -1})),
        ids.length > MOST_NAMED && h("span.dim", {}, `and ${number(ids.length - MOST_NAMED)} more`),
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

/** @type {WeakMap<WorldEvent, HTMLElement>} an event never changes, so its row is built once */
const rows = new WeakMap();
let rowsBuilt = 0;

/** @param {WorldEvent} event */
function row(event) {
    const built =
        rows.get(event) ??
        h(
            "div.event",
            {"data-key": ++rowsBuilt},
            h("span.time", {}, clock(event.time)),
            h("span.dim.type", {}, words(event.type)),
            actorLink(event.actor, {tabindex: -1, "data-row": true}),
            h("span.happening", {}, ...happening(event)),
            particulars(event),
        );
    rows.set(event, built);
    return built;
}

/**
 * @param {WorldEvent} event
 * @param {string[]} wanted
 */
function hasAll(event, wanted) {
    if (wanted.length === 0) return true;
    const text = words(
        [
            event.type,
            event.actor,
            event.space,
            event.action,
            event.target,
            event.reason,
            event.style,
            event.noticed,
            event.lost,
            event.targets,
            event.crime,
            event.victim,
            event.witnesses,
            event.behaviour,
            event.ability,
            event.activity,
            event.field,
            event.source,
        ]
            .join(" ")
            .toLowerCase(),
    );
    return wanted.every((word) => text.includes(word));
}

/** @param {boolean} hasWords */
function whyNone(hasWords) {
    if (hasWords && shown.length >= MOST_KEPT) {
        return (
            `No match in the newest ${number(MOST_KEPT)} events. ` +
            "The filters by type and by selected actor reach further back."
        );
    }
    const isFiltered = hasWords || type.value !== "" || onlySelected.checked;
    return isFiltered ? "No event matches these filters." : "No events yet.";
}

const redraw = view(["events", "worldIsMissing"], () => {
    if (!hold.checked) shown = [...entries];
    const wanted = words(search.value.toLowerCase()).split(" ").filter(Boolean);
    const found = shown
        .filter((entry) => "gap" in entry || hasAll(entry, wanted))
        .slice(-MOST_ROWS)
        .reverse();
    render(
        list,
        found.length > 0
            ? found.map((entry) =>
                  "gap" in entry ? h("div.gap", {"data-key": `gap ${entry.key}`}, entry.gap) : row(entry),
              )
            : [emptyNote(whyNone(wanted.length > 0))],
    );
});

function refilter() {
    const actor = onlySelected.checked ? state.selectedId : "";
    if (filterFeed({type: type.value || undefined, actor: actor || undefined})) hold.checked = false;
    redraw();
}

view(["schemas"], () =>
    renderOptions(
        type,
        [
            ["", "All but paths"],
            ...choicesOf("EventType").map((name) => /** @type {[string, string]} */ ([name, words(name)])),
        ],
        type.value,
    ),
);
on(["selectedId"], refilter);
on(["worldId"], () => Object.assign(hold, {checked: false}));
for (const control of [type, onlySelected, hold]) control.addEventListener("change", refilter);
search.addEventListener("input", redraw);
roam(list);
onAction(list, "actor", reveal);
