/** Keeps up with the daemon: whether it answers, its worlds, and one world's clock, role and spaces. */
/** @import {World} from "./types.js" */
import {call, isProblem, list, setToken, worldPath} from "./api.js";
import {isReady, Poll} from "./poll.js";
import {chooseSpace, chooseWorld, on, state, update} from "./state.js";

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
            if (isProblem(error)) {
                if (error.status === 401) update({link: "locked", world: null, worlds: null, access: null});
                else update({link: "offline", linkDetail: error.message});
            }
            throw error;
        }
    };
}

const worlds = new Poll(
    3000,
    watchingTheLink(async (signal) => {
        if (!state.schemas) update({schemas: (await call("v1/openapi.json", {signal})).components.schemas});
        /** @type {World[]} */
        const found = (await list("v1/worlds", "worlds", {signal})).items;
        update({worlds: found});
        if (!state.worldId && found.length > 0) chooseWorld(found[0].id);
        if (!state.worldId) update({link: "live"});
        return found.length === 0 ? 1000 : undefined;
    }),
);

const world = new Poll(
    200,
    watchingTheLink(async (signal) => {
        if (!state.worldId || !state.worlds) return undefined;
        try {
            update({world: await call(worldPath(), {signal}), worldIsMissing: false, link: "live"});
            return undefined;
        } catch (error) {
            if (!isProblem(error, "world_not_found", "not_found", "unaddressable")) throw error;
            update({
                world: null,
                worldIsMissing: true,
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
    const {items} = await list(worldPath("spaces"), "spaces", {signal});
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

/** @param {string} token empty to sign out */
export function useToken(token) {
    setToken(token);
    update({identity: state.identity + 1, link: "connecting", worlds: null, world: null, worldIsMissing: false, access: null});
    for (const poll of [worlds, world, outline]) poll.restart();
}
