/** Which NPCs a change concerns. They are prompted to scan, so that they act on it at once. */
/** @import {Update, Watch} from "../base/types.js" */
import {call, isProblem, worldPath} from "../base/api.js";
import {state} from "../base/state.js";
import {scene} from "../map/scene.js";

/** An Apply holds up the world for no more scans than these. The other NPCs follow at their next. */
const MOST_SCANS = 2000;
const MOST_WATCHED = 20;

/**
 * The NPCs nearest to these actors that could notice them.
 * @param {string[]} ids
 */
export async function watchersOf(ids) {
    const query = {limit: MOST_SCANS / MOST_WATCHED};
    const lists = ids.slice(0, MOST_WATCHED).map(async (id) => {
        try {
            /** @type {Watch} */
            const {watchers} = await call(worldPath("actors", id, "watchers"), {query, timeoutMs: 3000});
            return watchers.map((watcher) => watcher.id);
        } catch (error) {
            if (!isProblem(error)) throw error;
            return []; // They follow at their next scan.
        }
    });
    return [...new Set((await Promise.all(lists)).flat())];
}

/**
 * The `scan` for an update. npcd passes over the players in it, and any writer may prompt any NPC.
 * @param {Update} update
 * @param {string[]} leaving the actors that it moves or removes, whose watchers can't be found afterwards
 * @returns {Promise<string[] | true>}
 */
export async function scanFor(update, leaving) {
    const {settings, hour, templates, behaviours, remove_behaviours: dropped, actors = []} = update;
    const concernsAll = [settings, hour, templates, behaviours, dropped].some((part) => part !== undefined);
    if (concernsAll && (state.world?.actor_count ?? 0) <= MOST_SCANS) return true;
    const ids = [
        state.selectedId,
        ...actors.map(({id}) => id),
        ...(await watchersOf(leaving)),
        ...(concernsAll ? scene.figures.keys() : []),
    ];
    return [...new Set(ids)].filter(Boolean).slice(0, MOST_SCANS);
}
