/**
 * What NPCs can see, by the daemon's own rays. They are cast all round, so that an NPC may turn without more,
 * and again only when it has moved or the scenery has changed.
 */
/** @import {Senses} from "./senses.js" */
/** @import {Mark} from "./marks.js" */
/** @import {ListedActor, Vector} from "../base/types.js" */
import {call, isAddressable, worldPath} from "../base/api.js";
import {spotOf, vectorOf} from "../base/points.js";
import {isReady, Poll} from "../base/poll.js";
import {announce, on, state} from "../base/state.js";
import {isNew, positionOf} from "../draft/draft.js";
import {defaultOf} from "../edit/catalogue.js";
import {northAxis, unitsPerMetre, withinWorld} from "./camera.js";
import {isShown} from "./layers.js";
import {level} from "./level.js";
import {isOnShownFloor, markOf, placeMarks} from "./marks.js";
import {amountOf, sensesOf, settingOf} from "./senses.js";

const EVERY_MS = 125;
const MOST_RAYS_AT_ONCE = 1200;
const RAYS = {selected: 480, watcher: 180, bystander: 120};
const MOST_WATCHERS = 8;
const MOST_BYSTANDERS = 40;
const STEP_METRES = 0.1;
const SENSE_FIELDS = ["fov", "view_range", "hearing", "height"];

/**
 * Rays at even angles from (x, y), the first along the x axis. A length is Infinity where nothing is
 * in the way. `key` stands for all else that they depend on.
 * @typedef {{x: number, y: number, lengths: number[], key: string, castAt: number}} Fan
 * @typedef {{id: string, role: keyof typeof RAYS, senses: Senses, fan?: Fan}} Viewer
 */

/** @type {Map<string, Viewer>} the NPCs whose sight is drawn */
export let viewers = new Map();

/** Counts the changes to what blocks sight. */
let sceneryVersion = 0;

function hasObstacles() {
    const {space} = state;
    if (!space || settingOf("sight") === "ask") return false;
    return Boolean(space.level) || space.boxes.length > 0 || Boolean(space.doors?.some((door) => !door.open));
}

/**
 * The actor with the fields of its senses, which the draft and the listing of a crowd leave out.
 * @param {ListedActor} actor
 * @param {AbortSignal} signal
 * @returns {Promise<ListedActor>}
 */
async function inFull(actor, signal) {
    if (isNew(actor.id))
        return {...Object.fromEntries(SENSE_FIELDS.map((field) => [field, defaultOf(field)])), ...actor};
    if (actor.id === state.selected?.id) return state.selected;
    if ("fov" in actor || !isAddressable(actor.id)) return actor;
    return call(worldPath("actors", actor.id), {signal});
}

/** @param {AbortSignal} signal */
async function chooseViewers(signal) {
    const {marks} = placeMarks();
    /** @type {Map<string, Viewer["role"]>} */
    const roles = new Map();
    if (isShown("cones") && marks.length <= MOST_BYSTANDERS)
        for (const {actor} of marks.filter(isOnShownFloor))
            if ("fov" in actor || isNew(actor.id)) roles.set(actor.id, "bystander");
    if (isShown("sight")) {
        const near = state.watch?.watchers.filter(({sense}) => sense !== "beyond_view") ?? [];
        for (const {id} of near.slice(0, MOST_WATCHERS)) roles.set(id, "watcher");
        roles.set(state.selectedId, "selected");
    }
    const visibility = state.selected?.kind === "player" ? amountOf(state.selected, "visibility") : 1;
    /** @type {Map<string, Viewer>} */
    const chosen = new Map();
    for (const [id, role] of roles) {
        const mark = markOf(id);
        const actor = mark && (await inFull(mark.actor, signal));
        const senses = actor && "fov" in actor && sensesOf(actor, visibility);
        // A view with no limit would cover the whole map, and tells something only where it is cut off.
        if (senses && (senses.isLimited || (role === "selected" && hasObstacles())))
            chosen.set(id, {id, role, senses, fan: viewers.get(id)?.fan});
    }
    return chosen;
}

/**
 * The point at which a head would be, over the ground of that floor, or else over `feet`.
 * @param {number} x
 * @param {number} y
 * @param {number} floor
 * @param {number} feet
 * @param {number} height
 * @returns {Vector}
 */
function headAt(x, y, floor, feet, height) {
    const ground = level.ground?.layersAt(x, y).find(({patch}) => patch.floor === floor)?.height ?? feet;
    return pointAt(x, y, ground + height);
}

/**
 * To a thousandth, which keeps a request short.
 * @param {number} x
 * @param {number} y
 * @param {number} height
 */
function pointAt(x, y, height) {
    const point = vectorOf({x, y, height});
    return /** @type {Vector} */ (point.map((part) => withinWorld(Math.round(part * 1000) / 1000)));
}

/**
 * The rays from a viewer's eyes to where heads would be at the end of its range; or null if it needs none.
 * @param {Viewer} viewer
 * @param {Mark} mark
 */
function planFan(viewer, {actor, x, y, floor}) {
    const {role, senses, fan} = viewer;
    const range = Math.max(senses.sight, senses.earshot);
    const feet = spotOf(positionOf(actor)).height;
    const step = STEP_METRES * unitsPerMetre();
    const key = [role, range, Math.round((feet + senses.height) / step), sceneryVersion].join();
    if (fan?.key === key && Math.hypot(x - fan.x, y - fan.y) < step) return null;
    const from = pointAt(x, y, feet + senses.height);
    const aim = () =>
        Array.from({length: RAYS[role]}, (_, index) => {
            const angle = (2 * Math.PI * index) / RAYS[role];
            const to = headAt(
                x + range * Math.cos(angle),
                y + range * Math.sin(angle),
                floor,
                feet,
                senses.height,
            );
            return {from, to, space: state.spaceId};
        });
    // The selected NPC goes first, and then whoever has waited longest.
    return {viewer, x, y, key, aim, turn: role === "selected" ? -1 : (fan?.castAt ?? 0)};
}

/**
 * @param {Viewer[]} all
 * @param {AbortSignal} signal
 */
async function castFans(all, signal) {
    let budget = MOST_RAYS_AT_ONCE;
    const plans = all
        .flatMap((viewer) => {
            const mark = markOf(viewer.id);
            return (mark && planFan(viewer, mark)) ?? [];
        })
        .sort((a, b) => a.turn - b.turn)
        .filter(({viewer}) => (budget -= RAYS[viewer.role]) >= 0);
    if (plans.length === 0) return;
    /** @type {{rays: {point?: Vector}[]}} */
    const {rays} = await call(worldPath("queries"), {body: {rays: plans.flatMap(({aim}) => aim())}, signal});
    for (const {viewer, x, y, key} of plans) {
        const lengths = rays
            .splice(0, RAYS[viewer.role])
            .map(({point}) => (point ? Math.hypot(point[0] - x, point[northAxis()] - y) : Infinity));
        viewer.fan = {x, y, lengths, key, castAt: performance.now()};
    }
}

const OPEN_GROUND = {x: NaN, y: NaN, lengths: Array(RAYS.bystander).fill(Infinity), key: "", castAt: 0};

const poll = new Poll(EVERY_MS, async (signal) => {
    if (!isReady()) return;
    const chosen = await chooseViewers(signal);
    if (hasObstacles()) await castFans([...chosen.values()], signal);
    else for (const viewer of chosen.values()) viewer.fan = OPEN_GROUND;
    if (chosen.size + viewers.size > 0) announce("camera");
    viewers = chosen;
});

let scenery = "";

on(["space"], () => {
    const next = JSON.stringify([state.space?.id, state.space?.boxes, state.space?.doors]);
    if (next !== scenery) sceneryVersion++;
    scenery = next;
});
on(["navmesh", "at"], () => sceneryVersion++);
on(["selectedId"], () => poll.hasten());
on(["identity", "worldId", "spaceId"], () => {
    viewers = new Map();
    poll.restart();
});
