/** What the modules of play share: the session, while the user has taken over a player. */
/** @import {Actor, ListedActor, Vector, Watcher, WorldEvent} from "../base/types.js" */
import {sentence} from "../base/format.js";
import {isDead} from "../base/palette.js";
import {announce, on, state} from "../base/state.js";
import {draft} from "../draft/draft.js";

/**
 * @typedef {Actor & {vars: Record<string, number>, bounty: number, height: number}} Person
 * @typedef {ListedActor & {guard: boolean}} Neighbour
 * @typedef {{position: Vector, facing: Vector}} Pose
 * @typedef {{actors?: object[], spaces?: object[], reports?: object[]}} Deed the parts of an update
 */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} updatesPath of its world, which may no longer be the one on show
 * @property {boolean} isDemo whether the demo's game keeps score
 * @property {Person} actor as last read
 * @property {Pose} pose where she is here and now. It is replaced, never changed.
 * @property {Pose} sentPose the last that npcd has
 * @property {Vector[]} route what is left of the way to a click
 * @property {boolean} isRunning
 * @property {(() => Promise<Deed | undefined>)[]} deeds waiting to be sent
 * @property {Neighbour[]} neighbours
 * @property {Watcher[]} watchers
 * @property {WorldEvent[]} news what NPCs have lately done about her, newest first
 * @property {string} cursor
 * @property {Set<string>} tried the names of the acts that the user has tried
 * @property {number} activeAt the world time of the user's last key or click
 * @property {string} fault why the last exchange with npcd failed
 * @property {{text: string, isRefusal: boolean} | null} remark what came of the last act
 */

export const play = {
    /** @type {Session | null} */
    session: null,
};

/** @param {() => void} listener for when a session has begun or ended */
export function onSession(listener) {
    let known = play.session;
    on(["play"], () => {
        if (known === play.session) return;
        known = play.session;
        listener();
    });
}

const REMARK_MS = 4000;
let remarkTimer = 0;

/**
 * @param {Session} session
 * @param {string} text
 */
export function remark(session, text, isRefusal = false) {
    session.remark = {text, isRefusal};
    announce("play");
    clearTimeout(remarkTimer);
    remarkTimer = setTimeout(() => {
        session.remark = null;
        announce("play");
    }, REMARK_MS);
}

/** Why npcd would take no write just now; empty if it would. */
export function outage() {
    if (state.link !== "live" || state.isSilent) return "Waiting for npcd, which does not answer.";
    if (state.isHeld) return "The admin is holding this world.";
    return state.storageFault && `npcd takes no changes: ${sentence(state.storageFault)}`;
}

/**
 * Why she can do nothing at all just now; empty if she can.
 * @param {Session} session
 */
export function standstill({actor, fault, isDemo}) {
    if (outage() || fault) return outage() || fault;
    if (draft.get(actor.id)?.position) return "You have a move in preview. Apply or discard it to go on.";
    if (actor.suspended || actor.incapacitated)
        return `You are ${actor.suspended ? "suspended" : "incapacitated"}. Change that under Stats.`;
    if (!isDead(actor)) return "";
    if (!isDemo) return "You are dead. Set your health under Stats to go on.";
    const seconds = Math.ceil(actor.vars.returns_at - (state.world?.time ?? 0));
    return `You are dead, and will wake at home ${seconds > 0 ? `in ${seconds} s` : "shortly"}.`;
}
