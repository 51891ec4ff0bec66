/** Keeps up with the selected actor, and with its explanation or its watchers, previewed or as they are. */
/** @import {Actor, Explanation, ListedActor, Template, Update, Watch} from "../base/types.js" */
import {call, isAddressable, isProblem, worldPath} from "../base/api.js";
import {clock, sentence} from "../base/format.js";
import {boxAround, span} from "../base/points.js";
import {isReady, Poll} from "../base/poll.js";
import {chooseSpace, on, select, state, update} from "../base/state.js";
import {draft, draftAsUpdate, pointAtRefusal, positionOf} from "../draft/draft.js";
import {centreOn, isOnScreen, northAxis, screenX, screenY} from "../map/camera.js";
import {keepView} from "../map/scene.js";
import {dropTarget} from "./ask.js";
import {absence, asDrafted, placedActor} from "./vitals.js";
import {previewWatchers} from "./watch_preview.js";

const CANDIDATES = 12;
const WATCHERS = 50;
const PLAYERS = 200;
const NO_FINDINGS = {explanation: null, baseline: null, watch: null, selectionError: ""};

/** @type {((actor: Actor) => void) | null} what to do once the selected actor has been read */
let onceRead = null;

/** @type {"" | "world" | "draft"} where the selected actor was last found */
let foundIn = "";

/**
 * The id of the nearest player that may be within a range of the NPC, if any.
 * @param {Actor} npc
 * @param {number} range
 * @param {AbortSignal} signal
 */
async function nearestPlayer({space, position}, range, signal) {
    const box = boxAround(position, range);
    const query = {kind: "player", space, box, fields: "position", limit: PLAYERS};
    /** @type {{actors: ListedActor[]}} */
    const {actors} = await call(worldPath("actors"), {query, signal});
    return actors.sort((a, b) => span(position, a.position) - span(position, b.position)).at(0)?.id;
}

/**
 * In a crowd, a player is still shown who is not among the nearest candidates.
 * @param {Actor} npc
 * @param {AbortSignal} signal
 * @param {Update} [body] for a what-if
 */
async function explain(npc, signal, body) {
    /** @type {(target: string | undefined) => Promise<Explanation>} */
    const about = (target) =>
        call(worldPath("actors", npc.id, "explain"), {
            query: {limit: CANDIDATES, units: "metres", target},
            body,
            signal,
        });
    const explanation = await about(state.targetId || undefined);
    const {candidates, omitted, ranges} = explanation;
    const lacksPlayer = omitted > 0 && !state.targetId && !candidates.some(({kind}) => kind === "player");
    const player = lacksPlayer && (await nearestPlayer(npc, ranges.scan, signal));
    if (!player) return explanation;
    const more = await about(player).then(
        (found) => found.candidates,
        (error) => (isProblem(error, "actor_not_found") ? [] : Promise.reject(error)),
    );
    return {...explanation, candidates: [...candidates, ...more], omitted: omitted - more.length};
}

/**
 * Returns what the preview gives, or null where there is no draft or the daemon refuses it.
 * @template T
 * @param {() => Promise<T>} ask
 */
async function tryPreview(ask) {
    try {
        const result = draft.size > 0 ? await ask() : null;
        update({previewError: ""});
        return result;
    } catch (error) {
        if (!isProblem(error) || ![400, 413, 422].includes(error.status)) throw error;
        update({previewError: error.message});
        pointAtRefusal(error);
        return null;
    }
}

/**
 * @param {Actor} npc
 * @param {AbortSignal} signal
 */
async function previewNpc(npc, signal) {
    const explanation = await tryPreview(() => explain(npc, signal, draftAsUpdate()));
    if (!explanation) return null;
    if (placedActor(npc.id) || npc.kind === "player") return {explanation};
    /** @type {Explanation} */
    const actual = await call(worldPath("actors", npc.id, "explain"), {query: {limit: 1}, signal});
    return {explanation, baseline: actual.decision};
}

/**
 * Null where there is no draft or the daemon refuses it.
 * @param {Actor} actor
 * @param {AbortSignal} signal
 */
async function preview(actor, signal) {
    if (asDrafted(actor).kind !== "player") return previewNpc(actor, signal);
    const watch = await tryPreview(() => previewWatchers(actor, signal));
    return watch && {watch};
}

/**
 * @param {Actor} actor
 * @param {AbortSignal} signal
 */
async function study(actor, signal) {
    if (placedActor(actor.id)) return {selectionError: `Can't explain: ${sentence(state.previewError)}`};
    if (actor.kind !== "player") return {explanation: await explain(actor, signal)};
    /** @type {Watch} */
    const watch = await call(worldPath("actors", actor.id, "watchers"), {query: {limit: WATCHERS}, signal});
    return {watch: {...watch, absence: watch.watchers.length > 0 ? "" : absence(actor)}};
}

/**
 * @param {Actor} actor
 * @param {AbortSignal} signal
 * @returns {Promise<Template | null>}
 */
async function templateOf({template}, signal) {
    if (!template || !isAddressable(template)) return null;
    return call(worldPath("templates", template), {signal}).catch((error) => {
        if (isProblem(error, "not_found")) return null; // It has been removed since the actor was read.
        throw error;
    });
}

/** @param {Actor} actor */
function bringIntoView(actor) {
    const position = positionOf(actor);
    const [x, y] = [position[0], position[northAxis()]];
    if (actor.space === state.spaceId && isOnScreen(screenX(x), screenY(y), -20)) return;
    chooseSpace(actor.space);
    centreOn(x, y);
    keepView();
}

function showMissing() {
    const id = `"${state.selectedId}"`;
    const now = `There is no actor ${id}${foundIn ? " any more: it has been removed" : ""}.`;
    const selectionError = state.at === null ? now : `There was no actor ${id} at ${clock(state.at)}.`;
    if (foundIn === "draft") select("");
    else update({...NO_FINDINGS, selected: null, selectionError});
}

const poll = new Poll(300, async (signal) => {
    if (!isReady() || !state.selectedId) return undefined;
    const {at} = state;
    let isRead = false;
    try {
        const placed = placedActor(state.selectedId);
        /** @type {Actor} */
        const selected = placed ?? (await call(worldPath("actors", state.selectedId), {signal}));
        isRead = true;
        foundIn = placed ? "draft" : "world";
        update({selected, template: await templateOf(selected, signal)});
        if (at === state.at) {
            onceRead?.(selected);
            onceRead = null;
        }
        update({...NO_FINDINGS, ...((await preview(selected, signal)) ?? (await study(selected, signal)))});
        return undefined;
    } catch (error) {
        if (!isProblem(error) || error.status === 0) throw error;
        if (error.code !== "actor_not_found")
            update({...NO_FINDINGS, selectionError: `Can't explain: ${sentence(error.message)}`});
        else if (!isRead) showMissing();
        else if (state.targetId) dropTarget();
        return 1000;
    }
});

on(["selectedId"], () => {
    onceRead = null;
    foundIn = "";
});
// The map follows the selected actor through time.
on(["at"], () => (onceRead = bringIntoView));
on(["identity"], () => {
    foundIn = "";
    update({...NO_FINDINGS, selected: null, template: null, previewError: ""});
});
on(["selectedId", "targetId", "worldId", "identity"], () => poll.restart());
on(["draft"], () => {
    if (draft.size > 0) return poll.hasten();
    update({previewError: ""});
    return poll.restart();
});

/**
 * Selects an actor, and moves the map to it if it is out of view.
 * @param {string} id
 */
export function reveal(id) {
    select(id);
    onceRead = bringIntoView;
    poll.hasten();
}

/**
 * Selects an actor, and shows the space that it is in.
 * @param {string} id
 */
export function selectWithSpace(id) {
    select(id);
    onceRead = (actor) => chooseSpace(actor.space);
    poll.hasten();
}
