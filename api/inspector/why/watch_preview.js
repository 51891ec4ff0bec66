/** The list of watchers has no what-if, so a player's preview asks the nearest NPCs for theirs. */
/** @import {Actor, Explanation, ListedActor, Watch, Watcher} from "../base/types.js" */
import {call, isAddressable, isProblem, list, worldPath} from "../base/api.js";
import {boxAround, span} from "../base/points.js";
import {state} from "../base/state.js";
import {draft, draftAsUpdate, isRemoved, placedActors} from "../draft/draft.js";
import {RULE_UNITS_PER_METRE, unitsPerMetre} from "../map/camera.js";
import {absence, asDrafted, placedActor} from "./vitals.js";

const WANTED = 6;
const MOST_ASKED = 36;
const OUT_OF_ACTION = ["dead", "suspended", "incapacitated", "asleep"];

/** The search widens by these shares of the scan range, so that in a crowd it lists only a few. */
const REACHES = [1 / 16, 1 / 4, 1];

/** @typedef {Pick<ListedActor, "id" | "kind" | "position"> & {space: string}} Placed */

/** @param {unknown} error */
function unlessGone(error) {
    if (isProblem(error, "actor_not_found")) return null;
    throw error;
}

/**
 * The actors that the draft moves or makes, which the daemon lists only where they really are.
 * @param {AbortSignal} signal
 * @returns {Promise<Placed[]>}
 */
async function movedActors(signal) {
    const moved = [...draft].filter(
        ([id, {position, space}]) => (position || space) && isAddressable(id) && !placedActor(id),
    );
    const found = await Promise.all(
        moved.map(([id]) => call(worldPath("actors", id), {signal}).catch(unlessGone)),
    );
    return [...found.filter(Boolean), ...placedActors()];
}

/**
 * The ids of the NPCs that would be within a distance of the player, nearest first.
 * @param {Placed} player
 * @param {number} reach
 * @param {Placed[]} moved
 * @param {AbortSignal} signal
 */
async function npcsAround({space, position}, reach, moved, signal) {
    const query = {space, box: boxAround(position, reach), fields: "kind,position,space"};
    /** @type {Placed[]} */
    const listed = (await list(worldPath("actors"), "actors", {query, signal})).items;
    return [...new Map([...listed, ...moved].map((actor) => [actor.id, asDrafted(actor)])).values()]
        .filter((actor) => actor.kind !== "player" && actor.space === space && !isRemoved(actor.id))
        .map((npc) => ({id: npc.id, distance: span(npc.position, position)}))
        .filter(({distance}) => distance <= reach)
        .sort((a, b) => a.distance - b.distance)
        .map(({id}) => id);
}

/**
 * @param {string} id
 * @param {Placed} player
 * @param {AbortSignal} signal
 * @returns {Promise<Explanation | null>}
 */
function ask(id, player, signal) {
    const options = {query: {target: player.id}, body: draftAsUpdate(), signal};
    return call(worldPath("actors", id, "explain"), options).catch(unlessGone);
}

/**
 * Empty for an NPC that the list of watchers would leave out.
 * @param {Explanation} explanation
 * @returns {Watcher[]}
 */
function asWatcher({actor, candidates, decision}) {
    if (OUT_OF_ACTION.includes(decision.reason)) return [];
    return candidates
        .filter(({weights}) => weights.fight.reason !== "ally")
        .map((seen) => ({...seen, ...seen.awareness, id: actor, decision}));
}

/**
 * @param {Actor} actor
 * @param {AbortSignal} signal
 * @returns {Promise<Watch>}
 */
export async function previewWatchers(actor, signal) {
    const player = asDrafted(actor);
    const settings = {...state.world?.settings, ...draftAsUpdate().settings};
    const range = (Number(settings.scan_range) * unitsPerMetre()) / RULE_UNITS_PER_METRE;
    const moved = await movedActors(signal);
    const met = new Set();
    const watchers = /** @type {Watcher[]} */ ([]);
    const unasked = /** @type {string[]} */ ([]);
    const watch = {time: state.world?.time ?? 0, watchers, omitted: 0, isPreview: true, unasked};
    const wantsMore = () => watchers.length < WANTED && met.size < MOST_ASKED;
    let hasAnswer = false;

    for (const share of REACHES) {
        if (!wantsMore()) break;
        const queue = (await npcsAround(player, share * range, moved, signal)).filter((id) => !met.has(id));
        while (queue.length > 0 && wantsMore()) {
            const batch = queue.splice(0, WANTED - watchers.length);
            batch.forEach((id) => met.add(id));
            unasked.push(...batch.filter((id) => !isAddressable(id)));
            const answers = batch.filter(isAddressable).map((id) => ask(id, player, signal));
            for (const answer of (await Promise.all(answers)).filter((found) => found !== null)) {
                // Only the daemon knows all that the draft makes of the player, as through a template.
                const reason = answer.excluded?.reason;
                if (reason === "dead" || reason === "suspended") return {...watch, absence: reason};
                hasAnswer = true;
                watchers.push(...asWatcher(answer));
            }
        }
    }
    return {...watch, isCutShort: met.size >= MOST_ASKED, absence: hasAnswer ? "" : absence(player)};
}
