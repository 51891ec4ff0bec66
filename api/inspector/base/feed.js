/** The world's newest events, by long polling, which unlike a stream can carry the token in a header. */
/** @import {WorldEvent} from "./types.js" */
import {call, isProblem, worldPath} from "./api.js";
import {isReady, Poll} from "./poll.js";
import {choicesOf} from "./schema.js";
import {announce, on} from "./state.js";

const MOST_KEPT = 50_000;
const PAGE = 10_000;

/** Enough for the default history. Catching up on more, or on a flood, would only ever show the past. */
const MOST_PAGES_BEHIND = 12;

const WAIT_SECONDS = 25;
const REST_MS = 200;

/** Two pages in a row of so many events are a flood, which is more than anyone can read. */
const LARGE_PAGE = 50;
const FLOOD_REST_MS = 500;

const OLDEST = "0";

/** @typedef {{gap: string, key: number}} Gap stands where events are missing, and says why */
/** @typedef {WorldEvent | Gap} Entry */

/** @type {Entry[]} oldest first */
export const entries = [];

/** @type {{type?: string, actor?: string}} */
let filter = {};

let cursor = OLDEST;
let pagesBehind = 0;
let gaps = 0;
let dropped = 0;
let largePages = 0;

export function isFlooded() {
    return largePages >= 2;
}

/** Whether older entries have made way for these. */
export function hasDropped() {
    return dropped > 0;
}

/** @param {Entry[]} news */
function add(news) {
    if (news.length === 0) return;
    entries.push(...news);
    dropped += entries.splice(0, entries.length - MOST_KEPT).length;
    announce("events");
}

const poll = new Poll(REST_MS, async (signal) => {
    if (!isReady()) return REST_MS;
    // Paths would outnumber all the rest, so they come only when they are asked for.
    const type = filter.type ?? choicesOf("EventType").filter((name) => name !== "path");
    const query = {...filter, type, after: cursor, limit: PAGE, wait: largePages > 0 ? 0 : WAIT_SECONDS};
    try {
        const page = await call(worldPath("events"), {query, signal});
        const wasFlooded = isFlooded();
        largePages = page.events.length >= LARGE_PAGE ? largePages + 1 : 0;
        if (wasFlooded && !isFlooded()) announce("events");
        add(page.events);
        cursor = page.cursor;
        pagesBehind = page.more ? pagesBehind + 1 : 0;
        if (page.more && pagesBehind < MOST_PAGES_BEHIND) return 0;
        if (page.more) {
            cursor = (await call(worldPath("events"), {signal})).cursor;
            pagesBehind = 0;
            add([{gap: "Too many events to list. Skipped to the present.", key: ++gaps}]);
        }
    } catch (error) {
        if (!isProblem(error, "cursor_expired")) throw error;
        add([{gap: "Events are missing here: they were dropped, or the world was replaced.", key: ++gaps}]);
        cursor = OLDEST;
    }
    return isFlooded() ? FLOOD_REST_MS : REST_MS;
});

function startAfresh() {
    cursor = OLDEST;
    pagesBehind = largePages = dropped = entries.length = 0;
    announce("events");
    poll.restart();
}

/**
 * The daemon does this filtering, so that it reaches back through all the history that is kept.
 * @param {typeof filter} wanted
 * @returns {boolean} whether that changed the filter
 */
export function filterFeed(wanted) {
    if (wanted.type === filter.type && wanted.actor === filter.actor) return false;
    filter = wanted;
    startAfresh();
    return true;
}

on(["worldId", "worldIsMissing"], startAfresh);
