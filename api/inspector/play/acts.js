/** What the player can do beside walking. Each is the update that a game would send for it. */
/** @import {Deed, Neighbour, Person, Session} from "./state.js" */
/** @import {Vector} from "../base/types.js" */
import {call, isProblem, worldPath} from "../base/api.js";
import {number, sentence} from "../base/format.js";
import {isDead} from "../base/palette.js";
import {raised, span, spotOf, vectorOf} from "../base/points.js";
import {announce, state} from "../base/state.js";
import {unitsPerMetre} from "../map/camera.js";
import {shownHeightAt} from "../map/level.js";
import {pickPlace} from "../map/tools.js";
import {clearance} from "./ground.js";
import {reachFor} from "./motion.js";
import {enqueue} from "./session.js";
import {remark, standstill} from "./state.js";

/** In metres. */
const ARMS_REACH = 3;
const SPEAKING_RANGE = 5;
const LONGEST_THROW = 25;
const STONE_IS_HEARD = 17;

const LOOT = 30;
const PLAIN_DAMAGE = 10;

/**
 * @typedef {object} Act
 * @property {string} name
 * @property {string} key
 * @property {(session: Session) => string} label
 * @property {(session: Session) => boolean} [isOn] for one that is switched on and off
 * @property {(session: Session) => string} [obstacle] why it can't be done now; empty if it can
 * @property {(session: Session, aim?: Vector) => void} perform
 */

/**
 * @param {Session} session
 * @param {number} metres
 * @param {(neighbour: Neighbour) => boolean} fits
 */
function nearest({neighbours, pose, id}, metres, fits) {
    const gapTo = (/** @type {Neighbour} */ other) => span(other.position, pose.position);
    return neighbours
        .filter((other) => other.id !== id && !isDead(other) && fits(other))
        .filter((other) => gapTo(other) <= metres * unitsPerMetre())
        .sort((a, b) => gapTo(a) - gapTo(b))
        .at(0);
}

/** @param {Session} session */
const foeOf = (session) => nearest(session, ARMS_REACH, ({kind}) => kind !== "player");
/** @param {Session} session */
const victimOf = (session) => nearest(session, ARMS_REACH, ({kind}) => kind === "npc");
/** @param {Session} session */
const guardOf = (session) => nearest(session, SPEAKING_RANGE, ({guard}) => guard);

/** @param {Session} session */
function doorOf({pose}) {
    const spot = spotOf(pose.position);
    return (state.space?.doors ?? [])
        .filter((door) => clearance(door, spot).gap <= ARMS_REACH * unitsPerMetre())
        .sort((a, b) => clearance(a, spot).gap - clearance(b, spot).gap)
        .at(0);
}

/** @param {Session} session */
export function isWanted({actor}) {
    return actor.bounty > 0 || actor.state.wanted_by !== undefined;
}

/**
 * Does something to a neighbour, as it is by then, unless a wall is between the two.
 * @param {Session} session
 * @param {Neighbour | undefined} neighbour
 * @param {(session: Session, other: Person) => Deed} deed
 */
function doTo(session, neighbour, deed) {
    if (!neighbour) return;
    enqueue(session, async () => {
        const [from, to] = [session.pose, neighbour].map(({position}) =>
            raised(position, session.actor.height),
        );
        const ray = {from, to, space: state.spaceId};
        const {rays} = await call(worldPath("queries"), {body: {rays: [ray]}});
        if (!rays[0].clear) {
            remark(session, `Something is between you and ${neighbour.id}.`, true);
            return undefined;
        }
        /** @type {Person | undefined} */
        const other = await call(worldPath("actors", neighbour.id)).catch((error) => {
            if (!isProblem(error, "actor_not_found", "unaddressable")) throw error;
            remark(session, sentence(error.message), true);
        });
        if (!other) return undefined;
        reachFor(session, other.position);
        return deed(session, other);
    });
}

/**
 * In the demo the blow takes health, and is added to the wounds that its game will heal.
 * @param {Session} session
 * @param {Person} foe
 */
function strike(session, {id, health, vars}) {
    const damage = Math.max(0, Math.min(session.actor.vars.damage ?? PLAIN_DAMAGE, health));
    const reports = [{type: "hit", actor: session.id, target: id, damage}];
    if (!session.isDemo) {
        remark(session, `You strike ${id}.`);
        return {reports};
    }
    const left = health - damage;
    const wounds = damage + (vars.health_left === health ? vars.wounds : 0);
    remark(session, left > 0 ? `You strike ${id}, who has ${number(left)} health left.` : `You kill ${id}.`);
    return {actors: [{id, health: left, vars: {wounds, health_left: left}}], reports};
}

/**
 * @param {Session} session
 * @param {Person} victim
 */
function steal(session, {id}) {
    remark(session, `You take ${LOOT} gold from ${id}. Did anyone see?`);
    return {reports: [{type: "crime", actor: session.id, crime: "theft", target: id, value: LOOT}]};
}

/**
 * @param {Session} session
 * @param {Person} guard
 */
function pay(session, {id}) {
    remark(session, `You pay ${id} ${number(session.actor.bounty)} gold, and are free to go.`);
    return {actors: [{id: session.id, bounty: 0}], reports: [{type: "truce", actor: session.id}]};
}

/**
 * @param {Session} session
 * @param {Vector} [aim] or else the user is asked for one
 */
async function throwStone(session, aim) {
    const point = aim ?? (await pickPlace("Click where the stone is to land"));
    if (!point) return;
    const [from, to] = [spotOf(session.pose.position), spotOf(point)];
    const share = Math.min(1, (LONGEST_THROW * unitsPerMetre()) / Math.hypot(to.x - from.x, to.y - from.y));
    const [x, y] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
    const position = share < 1 ? vectorOf({x, y, height: shownHeightAt(x, y) ?? from.height}) : point;
    reachFor(session, position);
    remark(session, share < 1 ? `The stone falls short, at ${LONGEST_THROW} m.` : "The stone clatters.");
    const noise = {type: "noise", actor: session.id, position, range: STONE_IS_HEARD * unitsPerMetre()};
    enqueue(session, async () => ({reports: [noise]}));
}

/** @param {Session} session */
function toggleSneaking(session) {
    enqueue(session, async () => ({actors: [{id: session.id, sneaking: !session.actor.sneaking}]}));
}

/** @type {Act[]} */
export const ACTS = [
    {
        name: "run",
        key: "R",
        label: () => "Run",
        isOn: ({isRunning}) => isRunning,
        perform(session) {
            session.isRunning = !session.isRunning;
            if (session.isRunning && session.actor.sneaking) toggleSneaking(session);
        },
    },
    {
        name: "sneak",
        key: "Q",
        label: () => "Sneak",
        isOn: ({actor}) => actor.sneaking === true,
        perform(session) {
            session.isRunning = false;
            toggleSneaking(session);
        },
    },
    {name: "throw", key: "T", label: () => "Throw", perform: throwStone},
    {
        name: "steal",
        key: "E",
        label: () => "Steal",
        obstacle: (session) => (victimOf(session) ? "" : `Get within ${ARMS_REACH} m of a person to steal.`),
        perform: (session) => doTo(session, victimOf(session), steal),
    },
    {
        name: "strike",
        key: "X",
        label: () => "Strike",
        obstacle: (session) => (foeOf(session) ? "" : `Get within ${ARMS_REACH} m of someone to strike.`),
        perform: (session) => doTo(session, foeOf(session), strike),
    },
    {
        name: "pay",
        key: "B",
        label: () => "Pay fine",
        obstacle(session) {
            if (!isWanted(session)) return "You owe no fine.";
            return guardOf(session) ? "" : `Get within ${SPEAKING_RANGE} m of a guard to pay.`;
        },
        perform: (session) => doTo(session, guardOf(session), pay),
    },
    {
        name: "door",
        key: "G",
        label: (session) =>
            `${doorOf(session)?.open === false ? "Open" : "Shut"} ${session.isDemo ? "gate" : "door"}`,
        obstacle: (session) =>
            doorOf(session) ? "" : `Get within ${ARMS_REACH} m of ${session.isDemo ? "the gate" : "a door"}.`,
        perform(session) {
            const door = doorOf(session);
            if (!door) return;
            remark(session, `You ${door.open ? "shut" : "open"} ${door.id}.`);
            const spaces = [{id: state.spaceId, doors: [{id: door.id, open: !door.open}]}];
            enqueue(session, async () => ({spaces}));
        },
    },
];

/**
 * @param {Session} session
 * @param {Act} act
 */
export function obstacleTo(session, act) {
    return standstill(session) || (act.obstacle?.(session) ?? "");
}

/**
 * Does it, or says why not.
 * @param {Session} session
 * @param {Act} act
 * @param {Vector} [aim]
 */
export function tryAct(session, act, aim) {
    const obstacle = obstacleTo(session, act);
    if (obstacle) return remark(session, obstacle, true);
    session.tried.add(act.name);
    act.perform(session, aim);
    announce("play");
}
