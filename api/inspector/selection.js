/** Keeps up with the selected actor, and with its explanation or its watchers, previewed or as they are. */
/** @import {Actor, Explanation, Template, Watch} from "./types.js" */
import {call, isAddressable, isProblem, worldPath} from "./api.js";
import {centreOn, isOnScreen, northAxis, screenX, screenY} from "./camera.js";
import {draft, draftAsUpdate, positionOf} from "./draft.js";
import {isReady, Poll} from "./poll.js";
import {keepView} from "./scene.js";
import {chooseSpace, on, select, state, update} from "./state.js";
import {previewWatchers} from "./watch_preview.js";

const CANDIDATES = 12;
const WATCHERS = 50;

/** @type {((actor: Actor) => void) | null} what to do once the selected actor has been read */
let onceRead = null;

/**
 * @param {string} id
 * @param {import("./api.js").Options} options
 * @returns {Promise<Explanation>}
 */
function explain(id, options) {
    return call(worldPath("actors", id, "explain"), options);
}

/**
 * Returns what the preview gives, or null where there is no draft or the daemon refuses it.
 * @template T
 * @param {() => Promise<T>} preview
 */
async function tryPreview(preview) {
    try {
        const result = draft.size > 0 ? await preview() : null;
        update({previewError: ""});
        return result;
    } catch (error) {
        if (!isProblem(error) || ![400, 413, 422].includes(error.status)) throw error;
        update({previewError: error.message});
        return null;
    }
}

/**
 * @param {Actor} npc
 * @param {AbortSignal} signal
 */
async function studyNpc(npc, signal) {
    const query = {limit: CANDIDATES, target: state.targetId || undefined};
    const previewed = await tryPreview(() => explain(npc.id, {query, signal, body: draftAsUpdate()}));
    const actual = await explain(npc.id, {query, signal});
    return {explanation: previewed ?? actual, baseline: previewed && actual.decision, watch: null};
}

/**
 * @param {Actor} player
 * @param {AbortSignal} signal
 */
async function studyPlayer(player, signal) {
    /** @type {Watch} */
    const watch =
        (await tryPreview(() => previewWatchers(player, signal))) ??
        (await call(worldPath("actors", player.id, "watchers"), {query: {limit: WATCHERS}, signal}));
    return {explanation: null, baseline: null, watch};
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

const poll = new Poll(300, async (signal) => {
    if (!isReady() || !state.selectedId) return undefined;
    try {
        /** @type {Actor} */
        const selected = await call(worldPath("actors", state.selectedId), {signal});
        update({selected, template: await templateOf(selected, signal)});
        onceRead?.(selected);
        onceRead = null;
        update({
            ...(await (selected.kind === "player" ? studyPlayer : studyNpc)(selected, signal)),
            selectionError: "",
        });
        return undefined;
    } catch (error) {
        if (!isProblem(error) || error.status === 0) throw error;
        update({explanation: null, baseline: null, watch: null, selectionError: error.message});
        if (error.code === "actor_not_found" && !state.targetId) update({selected: null});
        return 1000;
    }
});

on(["selectedId"], () => {
    onceRead = null;
});
on(["selectedId", "targetId", "worldId"], () => poll.restart());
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
