/** The world's newest events, by long polling, which unlike a stream can carry the token in a header. */
/** @import {WorldEvent} from "./types.js" */
import {call, isProblem, worldPath} from "./api.js";
import {isReady, Poll} from "./poll.js";
import {announce, on} from "./state.js";

const MOST_KEPT = 2000;
const PAGE = 5000;
const WAIT_SECONDS = 25;
const REST_MS = 200;
const OLDEST = "0";

/** @typedef {{gap: string, key: number}} Gap stands where events are missing, and says why */

/** @type {(WorldEvent | Gap)[]} oldest first */
export const entries = [];

/** @type {{type?: string, actor?: string}} */
let filter = {};

let cursor = OLDEST;
let gaps = 0;

/** @param {(WorldEvent | Gap)[]} news */
function add(news) {
    if (news.length === 0) return;
    entries.push(...news);
    entries.splice(0, entries.length - MOST_KEPT);
    announce("events");
}

const poll = new Poll(REST_MS, async (signal) => {
    if (!isReady()) return REST_MS;
    const query = {...filter, after: cursor, limit: PAGE, wait: WAIT_SECONDS};
    try {
        const page = await call(worldPath("events"), {query, signal});
        // Catching up on a long history or a flood would only ever show the past.
        const present = page.more ? await call(worldPath("events"), {signal}) : page;
        if (!page.more || cursor !== OLDEST) add(page.events);
        if (page.more) add([{gap: "Too many events to list. Skipped to the present.", key: ++gaps}]);
        cursor = present.cursor;
    } catch (error) {
        if (!isProblem(error, "cursor_expired")) throw error;
        add([{gap: "Events are missing here: they were dropped, or the world was replaced.", key: ++gaps}]);
        cursor = OLDEST;
    }
    return REST_MS;
});

function startAfresh() {
    cursor = OLDEST;
    entries.length = 0;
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
