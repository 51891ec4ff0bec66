/** Keeps up with the daemon: who the client is, its worlds, and one world's clock, role and spaces. */
/** @import {World} from "./types.js" */
import {call, hasToken, isProblem, list, setToken, worldPath} from "./api.js";
import {sentence} from "./format.js";
import {promptly} from "./health.js";
import {isReady, Poll} from "./poll.js";
import {chooseSpace, chooseWorld, on, state, update} from "./state.js";
import {toast} from "./toast.js";

/**
 * A task whose outcome is the state of the link.
 * @param {(signal: AbortSignal) => Promise<number | void>} task
 * @returns {(signal: AbortSignal) => Promise<number | void>}
 */
function watchingTheLink(task) {
    return async (signal) => {
        if (state.link === "locked") return undefined;
        try {
            return await task(signal);
        } catch (error) {
            if (!isProblem(error)) throw error;
            if (error.status === 401) lock();
            else update({link: "offline", linkDetail: error.message});
            throw error;
        }
    };
}

const worlds = new Poll(
    3000,
    watchingTheLink(async (signal) => {
        if (!state.schemas) update({schemas: (await call("v1/openapi.json", {signal})).components.schemas});
        /** @type {World[]} */
        const found = (await list("v1/worlds", "worlds", {query: {owner: "*"}, signal}, Infinity)).items;
        update({worlds: found});
        if (!state.worldId && found.length > 0) chooseWorld((found.find(isOwn) ?? found[0]).id);
        if (!state.worldId) update({link: "live"});
        return found.length === 0 ? 1000 : undefined;
    }),
);

/**
 * Another client's world is called `owner:name`.
 * @param {World} world
 */
export function isOwn({id}) {
    return !id.includes(":");
}

/**
 * The world now, or at the moment that is being looked at. Null if that moment can't be had.
 * @param {AbortSignal} signal
 * @returns {Promise<World | null>}
 */
async function readWorld(signal) {
    const {at} = state;
    if (at === null) return promptly(call(worldPath(), {signal}));
    try {
        return await call(worldPath(), {query: {at}, signal}); // A replay may well be slow.
    } catch (error) {
        if (!isProblem(error) || [0, 401, 429].includes(error.status)) throw error;
        if (state.at !== at) return null;
        const reason = error.code === "not_recorded" ? "that moment is not in the recording" : error.message;
        update({at: null});
        toast(`Back in the present: ${sentence(reason)}`, "unsure");
        return null;
    }
}

const world = new Poll(
    200,
    watchingTheLink(async (signal) => {
        if (!state.worldId || !state.worlds) return undefined;
        try {
            const read = await readWorld(signal);
            if (!read) return 0;
            const isHeld = read.held ?? false;
            update({world: read, worldIsMissing: false, isHeld, link: "live", readAt: Date.now()});
            return undefined;
        } catch (error) {
            if (!isProblem(error, "world_not_found", "world_held", "not_found", "unaddressable")) throw error;
            update({
                world: null,
                worldIsMissing: true,
                isHeld: error.code === "world_held",
                access: null,
                spaceIds: null,
                space: null,
                link: "live",
            });
            return 1000;
        }
    }),
);

const outline = new Poll(2000, async (signal) => {
    if (!isReady()) return 100;
    update({access: await call(worldPath("role"), {signal})});
    const {items} = await list(worldPath("spaces"), "spaces", {signal}, Infinity);
    const spaceIds = items.map((item) => item.id);
    update({spaceIds});
    if (!state.spaceId && items.length > 0) chooseSpace(spaceIds.includes("main") ? "main" : spaceIds[0]);
    update({space: items.find((item) => item.id === state.spaceId) ?? null});
    return items.length === 0 ? 500 : undefined;
});

on(["worldId"], () => [world, outline].forEach((poll) => poll.restart()));
on(["spaceId"], () => outline.hasten());
on(["worldIsMissing"], () => worlds.hasten());

/** Reads the world again, after a change to it. */
export function refreshWorld() {
    world.restart();
}

/**
 * Becomes another client, and forgets all about the last one.
 * @param {string} token empty to sign out
 */
export function useToken(token) {
    setToken(token);
    // Until a client has been let in, the world in the address is a link that is yet to be followed.
    if (state.worlds) chooseWorld("");
    update({identity: state.identity + 1, link: "connecting", worlds: null});
}

/** Asks for a token, as the daemon has refused a call. */
function lock() {
    const linkDetail = hasToken() ? "No client has that token. It may have been replaced." : "";
    useToken("");
    update({link: "locked", linkDetail});
}

on(["identity"], () => {
    for (const filter of document.querySelectorAll("input")) {
        if (filter.type !== "search" || !filter.value) continue;
        filter.value = "";
        filter.dispatchEvent(new Event("input", {bubbles: true}));
    }
});
