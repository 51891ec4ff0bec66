/** What the town makes of the player: who is near, who notices her, and what they have done about her. */
/** @import {Session} from "./state.js" */
/** @import {WorldEvent} from "../base/types.js" */
import {call, isProblem, worldPath} from "../base/api.js";
import {number, words} from "../base/format.js";
import {boxAround} from "../base/points.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, state} from "../base/state.js";
import {unitsPerMetre} from "../map/camera.js";
import {onSession, play} from "./state.js";

const NEIGHBOURHOOD_METRES = 8;
const FIELDS = "kind,position,guard,health,dead";
const MOST_NEWS = 2;

/** @type {Record<string, string>} by the action, when she is its target */
const TOWARD_HER = {
    greet: "greets you",
    fight: "attacks you",
    flee: "runs from you",
    search: "searches for you",
    uphold_law: "comes to arrest you",
    investigate: "has glimpsed you, and comes to look",
};

/**
 * What an event says that its NPC does about the player. Empty if it is about something else.
 * @param {WorldEvent} event
 * @param {string} id the player's
 */
export function newsOf({type, action = "", reason, target, behaviour, crime = "", bounty = 0}, id) {
    if (type === "found_body") return `finds the body of ${target}`;
    if (type === "woke" && reason === "noise") return "is woken by the noise";
    if (action === "report") return `runs to tell ${target} of a crime`;
    if (action === "investigate" && reason === "noise") return "goes to see what the noise was";
    if (action === "look_at" && reason === "noise") return "turns toward the noise";
    if (target !== id) return "";
    if (type === "crime") return `learns of your ${words(crime)}: a bounty of ${number(bounty)}`;
    if (type === "arrived") return "stops you, and wants the fine";
    if (type === "reset") return "gives up on you";
    return behaviour ? `turns to you, to ${behaviour}` : (TOWARD_HER[action] ?? "");
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
async function readNews(session, signal) {
    const query = {
        after: session.cursor,
        type: ["action", "arrived", "crime", "found_body", "reset", "woke"],
    };
    const page = await call(worldPath("events"), {query, signal}).catch((error) => {
        if (!isProblem(error, "cursor_expired")) throw error;
        return {events: [], more: true};
    });
    /** @type {WorldEvent[]} */
    const events = page.events;
    const news = events.filter((event) => newsOf(event, session.id));
    // Glances at a noise would crowd out whoever goes to it.
    news.sort((a, b) => Number(b.action === "look_at") - Number(a.action === "look_at"));
    session.news = [...news.reverse(), ...session.news].slice(0, MOST_NEWS);
    session.cursor = page.more ? (state.world?.cursor ?? session.cursor) : page.cursor;
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
async function readNeighbours(session, signal) {
    const box = boxAround(session.pose.position, NEIGHBOURHOOD_METRES * unitsPerMetre());
    const query = {space: session.actor.space, box, fields: FIELDS};
    session.neighbours = (await call(worldPath("actors"), {query, signal})).actors;
    session.watchers = (await call(worldPath("actors", session.id, "watchers"), {signal})).watchers;
}

const poll = new Poll(200, async (signal) => {
    const {session} = play;
    if (!session || !isReady()) return 1000;
    await Promise.all([readNews(session, signal), readNeighbours(session, signal)]);
    announce("play");
    return undefined;
});

onSession(() => poll.restart());
