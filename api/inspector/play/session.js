/**
 * Takes over a player, and keeps npcd up to date with her. The claim is two of her `vars`: `played_by`,
 * which tells tabs apart, and `played_until`, a world time that is pushed on for as long as the page plays.
 * So the demo's script gets her back even from a browser that has vanished.
 */
/** @import {Deed, Person, Session} from "./state.js" */
import {call, isProblem, sendUpdate, worldPath} from "../base/api.js";
import {sentence} from "../base/format.js";
import {isDead} from "../base/palette.js";
import {raised, span} from "../base/points.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, chooseSpace, on, state} from "../base/state.js";
import {failureText, toast} from "../base/toast.js";
import {unitsPerMetre} from "../map/camera.js";
import {keepView} from "../map/scene.js";
import {reveal} from "../why/selection.js";
import {riseToSurface} from "./ground.js";
import {play, remark, standstill} from "./state.js";

/** Longer than the rest that a poll takes in a hidden tab. */
const CLAIM_SECONDS = 8;
const IDLE_SECONDS = 120;
const SAME_PLACE_METRES = 0.001;
const REST_MS = 80;

/** Tells this tab's claim from another's. */
const [TICKET] = crypto.getRandomValues(new Uint32Array(1));

/** @type {Promise<unknown>} the latest exchange. A claim is made or ended only after it, so as to stand. */
let exchanging = Promise.resolve();

function worldTime() {
    return state.world?.time ?? 0;
}

export function isDemoWorld() {
    return state.worldId.split(":").at(-1) === "demo";
}

/** @param {string} spaceId */
function showSpace(spaceId) {
    chooseSpace(spaceId);
    keepView();
}

/**
 * Whether another tab's claim on a player is running.
 * @param {string} id
 */
export async function isClaimed(id) {
    await Promise.allSettled([exchanging]);
    const {vars} = await call(worldPath("actors", id));
    return vars.played_by !== TICKET && vars.played_until > worldTime();
}

/** @param {string} id */
export async function startPlaying(id) {
    const [path, updatesPath] = [worldPath("actors", id), worldPath("updates")];
    const claim = {played_by: TICKET, played_until: worldTime() + CLAIM_SECONDS};
    /** @type {Person} */
    const actor = await call(path, {method: "PATCH", body: {vars: claim, sneaking: false}});
    if (!state.world || updatesPath !== worldPath("updates")) return;
    showSpace(actor.space);
    const pose = {position: actor.position, facing: actor.facing};
    play.session = {
        id,
        updatesPath,
        isDemo: isDemoWorld() && "damage" in actor.vars,
        actor,
        pose,
        sentPose: pose,
        route: [],
        isRunning: false,
        deeds: [],
        neighbours: [],
        watchers: [],
        news: [],
        cursor: state.world.cursor,
        tried: new Set(),
        activeAt: worldTime(),
        fault: "",
        remark: null,
    };
    announce("play");
    poll.restart();
}

/**
 * Ends the session without a word to npcd.
 * @param {string} [reason] for the user
 */
function dropSession(reason) {
    if (!play.session) return;
    play.session = null;
    announce("play");
    if (reason) toast(reason, "unsure");
}

/** @param {string} [reason] for the user */
export async function stopPlaying(reason) {
    if (!play.session) return;
    const {id, updatesPath} = play.session;
    dropSession(reason);
    const body = {actors: [{id, sneaking: false, vars: {played_until: 0}}]};
    exchanging = Promise.allSettled([exchanging]).then(() => call(updatesPath, {body, query: {limit: 1}}));
    try {
        await exchanging;
    } catch (error) {
        if (!isProblem(error)) throw error; // The claim runs out by itself.
    }
}

/**
 * Has something done after her latest move, and before her next.
 * @param {Session} session
 * @param {() => Promise<Deed | undefined>} deed
 */
export function enqueue(session, deed) {
    session.deeds.push(deed);
    poll.hasten();
}

/**
 * Someone else may have moved her: a designer, or the game when she comes back to life.
 * @param {Session} session
 * @param {Person} actor
 */
function takeIn(session, actor) {
    const hasLeft = actor.space !== session.actor.space;
    const gap = span(actor.position, session.sentPose.position);
    session.actor = actor;
    if (hasLeft) showSpace(actor.space);
    if (!hasLeft && !isDead(actor) && gap < SAME_PLACE_METRES * unitsPerMetre()) return;
    session.pose = session.sentPose = {position: actor.position, facing: actor.facing};
    session.route = [];
}

/**
 * Sets her feet on the level's surface, and returns the pose to send. She may have walked on meanwhile.
 * @param {Session} session
 */
async function settle(session) {
    const {pose} = session;
    if (pose.position === session.sentPose.position) return pose;
    const rise = await riseToSurface(pose.position);
    const settled = {...pose, position: raised(pose.position, rise)};
    const latest = session.pose;
    session.pose = latest === pose ? settled : {...latest, position: raised(latest.position, rise)};
    return settled;
}

/** @param {Session} session */
async function send(session) {
    const deed = await session.deeds.shift()?.();
    const pose = await settle(session);
    const {id, actor} = session;
    const until = worldTime() + CLAIM_SECONDS;
    const isDue = actor.vars.played_until < until - 1;
    if (play.session !== session || (!deed && !isDue && pose === session.sentPose)) return;

    const entry = {id, ...(pose !== session.sentPose && pose), ...(isDue && {vars: {played_until: until}})};
    const {denied} = await sendUpdate({...deed, actors: [entry, ...(deed?.actors ?? [])]});
    session.sentPose = pose;
    if (denied.includes(id)) dropSession(`Another client has taken authority over ${id}.`);
    else if (denied.length > 0) remark(session, `Another client has authority over ${denied[0]}.`, true);
}

/** @param {Session} session */
async function exchange(session) {
    /** @type {Person} */
    const actor = await call(worldPath("actors", session.id));
    if (play.session !== session) return;
    if (!("played_by" in actor.vars))
        return dropSession(`${session.id} has been made afresh, so play has ended.`);
    if (actor.vars.played_by !== TICKET) return dropSession(`Another tab has taken over ${session.id}.`);
    takeIn(session, actor);
    session.fault = "";
    if (standstill(session)) session.deeds = [];
    await send(session);
}

const poll = new Poll(REST_MS, async () => {
    const {session} = play;
    if (!session || !isReady()) return 1000;
    if (worldTime() - session.activeAt > IDLE_SECONDS)
        return stopPlaying(`You were idle for two minutes, so you have let go of ${session.id}.`);
    try {
        const isActing = session.deeds.length > 0;
        await (exchanging = exchange(session));
        return isActing ? 0 : REST_MS;
    } catch (error) {
        if (!isProblem(error) || play.session !== session) throw error;
        if ([403, 404].includes(error.status)) dropSession(`Play has ended: ${sentence(error.message)}`);
        session.fault = failureText("npcd did not take your move", error);
        session.deeds = [];
        throw error;
    } finally {
        announce("play");
    }
});

for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, () => play.session && (play.session.activeAt = worldTime()), {
        capture: true,
        passive: true,
    });

on(["identity", "worldIsMissing"], () => dropSession());
on(["worldId"], () => stopPlaying());
on(["at"], () => {
    if (play.session && !state.selectedId) reveal(play.session.id); // So that the map stays with her.
    dropSession("Play has ended, as you are looking back.");
});
on(["spaceId"], () => state.spaceId !== play.session?.actor.space && stopPlaying());
