/** The what-if: changes that are previewed, and reach the world only through `applyDraft`. */
/** @import {Fields, ListedActor, Update, Vector} from "./types.js" */
import {call, worldPath} from "./api.js";
import {camera, northAxis, unitsPerMetre, withinWorld} from "./camera.js";
import {count} from "./format.js";
import {refreshWorld} from "./session.js";
import {announce, on, state} from "./state.js";
import {attempt, toast} from "./toast.js";

/** Stands in place of an actor's id, which is never empty. */
export const SETTINGS = "";

/** Stands in place of a value that an actor is to give up, for its template's or the default. */
export const INHERIT = null;

/** @type {Map<string, Fields>} the changed fields of each actor, and of SETTINGS */
export const draft = new Map();

let isApplying = false;

/**
 * @param {string} owner
 * @param {string} field
 * @param {unknown} value undefined to take the change back
 */
export function propose(owner, field, value) {
    const fields = {...draft.get(owner), [field]: value};
    if (value === undefined) delete fields[field];
    if (Object.keys(fields).length > 0) draft.set(owner, fields);
    else draft.delete(owner);
    announce("draft");
}

/** @param {Update} remedy */
export function proposeAll(remedy) {
    for (const {id, ...fields} of remedy.actors ?? []) {
        const before = draft.get(id);
        // As in an update, vars merge by key.
        if (fields.vars) fields.vars = Object.assign({}, before?.vars, fields.vars);
        draft.set(id, {...before, ...fields});
    }
    if (remedy.settings) draft.set(SETTINGS, {...draft.get(SETTINGS), ...remedy.settings});
    announce("draft");
}

/**
 * Where the actor would stand.
 * @param {{id: string, position: Vector}} actor
 */
export function positionOf(actor) {
    return /** @type {Vector | undefined} */ (draft.get(actor.id)?.position) ?? actor.position;
}

/**
 * The actors that exist only in the draft. `draftAsUpdate` creates them.
 * @returns {(ListedActor & {space: string, template: string})[]}
 */
export function placedActors() {
    return [...draft]
        .filter(([, fields]) => fields.fate === "new" && fields.position)
        .map(([id, fields]) => {
            const template = state.templates?.items.find((item) => item.id === fields.template);
            const facing = northAxis() === 1 ? [0, 1, 0] : [0, 0, 1];
            const defaults = {kind: "npc", facing, health: 100, dead: false, state: {}};
            return /** @type {any} */ ({...defaults, ...template, ...fields, id});
        });
}

/** @param {string} id of an actor that Apply would remove */
export function isRemoved(id) {
    return draft.get(id)?.fate === "removed";
}

/**
 * Proposes a place so many game units right and up the map from another, to about a centimetre.
 * @param {string} id
 * @param {Vector} from
 * @param {number} right
 * @param {number} up
 */
export function proposeMove(id, from, right, up) {
    const digits = Math.max(0, Math.round(2 - Math.log10(unitsPerMetre())));
    const position = [...from];
    for (const [axis, step] of [
        [0, right],
        [northAxis(), camera.upward * up],
    ])
        if (step !== 0) position[axis] = withinWorld(Number((from[axis] + step).toFixed(digits)));
    propose(id, "position", position);
}

/**
 * Asks the user, if there is a draft, whether to give it up. Call this before whatever would drop it.
 * @returns {Promise<boolean>}
 */
export async function mayDropDraft() {
    return draft.size === 0 || confirm("Discard the changes that you have not applied?");
}

export function discardDraft() {
    draft.clear();
    announce("draft");
}

/**
 * The template has an entry of its own, since with a position it would revive an actor that has gone.
 * @param {[string, Fields]} changes
 */
function entriesOf([id, {template, fate, ...fields}]) {
    if (fate === "new") return [{...fields, id, template}];
    const unset = Object.keys(fields).filter((name) => fields[name] === INHERIT);
    const given = Object.entries(fields).filter(([, value]) => value !== INHERIT);
    const entry = {...Object.fromEntries(given), id, unset};
    return template === undefined ? [entry] : [{id, template}, entry];
}

/** @returns {Update} */
export function draftAsUpdate() {
    const actors = [...draft].filter(([id]) => id !== SETTINGS).flatMap(entriesOf);
    return {actors, settings: draft.get(SETTINGS)};
}

export function countChanges() {
    return [...draft.values()].reduce((sum, fields) => sum + Object.keys(fields).length, 0);
}

/** Why the caller may not apply the draft; empty if it may. */
export function obstacle() {
    const role = state.access?.role;
    if (!role || state.link !== "live") return "Waiting for npcd.";
    if (role === "reader") return "A reader can preview changes, but not apply them.";
    if (role === "writer" && draft.has(SETTINGS)) return "Only the world's owner can apply settings.";
    return "";
}

export async function applyDraft() {
    if (draft.size === 0 || obstacle() || isApplying) return;
    const sent = new Map(draft);
    const changes = countChanges();
    isApplying = true;
    await attempt("Could not apply", async () => {
        /** @type {{denied: string[], unknown: string[]}} */
        const {denied, unknown} = await call(worldPath("updates"), {
            body: draftAsUpdate(),
            query: {limit: 1},
        });
        // What was denied stays, and so does what has been edited meanwhile.
        for (const [id, fields] of sent)
            if (draft.get(id) === fields && !denied.includes(id)) draft.delete(id);
        const skipped = [
            ...denied.map((id) => `another client has authority over ${id}`),
            ...unknown.map((id) => `${id} no longer exists`),
        ];
        if (skipped.length > 0) toast(`Not all was applied: ${skipped.join("; ")}.`, "bad");
        else toast(`Applied ${count(changes, "change")}.`, "good");
        refreshWorld();
        announce("draft");
    }).finally(() => {
        isApplying = false;
    });
}

on(["worldId", "worldIsMissing"], discardDraft);
