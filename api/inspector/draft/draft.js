/** The what-if: changes that are previewed, and reach the world only when they are applied. */
/** @import {Fields, ListedActor, Update, Vector} from "../base/types.js" */
import {announce, on, state} from "../base/state.js";
import {camera, northAxis, unitsPerMetre, withinWorld} from "../map/camera.js";
import {askToDrop} from "./dialog.js";
import {CLOCK, INHERIT, ownerOf, SETTINGS, targetOf, toWhatIf} from "./update.js";

export {INHERIT, SETTINGS};

/**
 * The changed fields of each owner: an actor by its id, SETTINGS, CLOCK, or whatever `ownerOf` names.
 * The field `fate` is "new" for an owner that exists only here, and "removed" for one that is to go.
 * @type {Map<string, Fields>}
 */
export const draft = new Map();

/**
 * What has been entered but can't be sent, by `keyOf`. It stays until it is mended or taken back.
 * @type {Map<string, {owner: string, field: string, value: unknown, fault: string}>}
 */
export const unfinished = new Map();

/** @type {{owner: string, path: string[], detail: string} | null} what npcd has refused, and why */
export let refusal = null;

/**
 * @param {string} owner
 * @param {string} field
 */
export function keyOf(owner, field) {
    return JSON.stringify([owner, field]);
}

/**
 * What the user has entered for a field, whether or not it can be sent.
 * @param {string} owner
 * @param {string} field
 */
export function entered(owner, field) {
    return unfinished.get(keyOf(owner, field))?.value ?? draft.get(owner)?.[field];
}

/** @param {string} owner */
export function isNew(owner) {
    return draft.get(owner)?.fate === "new";
}

/** @param {string} owner */
export function isRemoved(owner) {
    return draft.get(owner)?.fate === "removed";
}

function changed() {
    refusal = null;
    announce("draft");
}

/**
 * @param {string} owner
 * @param {string} field
 * @param {unknown} value undefined to take the change back
 * @param {string} [fault] why the value can't be sent
 */
export function propose(owner, field, value, fault) {
    if (fault) unfinished.set(keyOf(owner, field), {owner, field, value, fault});
    else unfinished.delete(keyOf(owner, field));
    // Something new has no real value to fall back on, so it keeps its last good one.
    if (!(fault && isNew(owner))) {
        const fields = {...draft.get(owner), [field]: value};
        if (fault || value === undefined) delete fields[field];
        if (Object.keys(fields).length > 0) draft.set(owner, fields);
        else draft.delete(owner);
    }
    changed();
}

/** @param {Update} remedy */
export function proposeAll({actors = [], settings = {}, hour, spaces = []}) {
    for (const {id, ...fields} of actors) {
        // As in an update, vars merge by key.
        if (fields.vars) fields.vars = Object.assign({}, draft.get(id)?.vars, fields.vars);
        for (const [field, value] of Object.entries(fields)) propose(id, field, value);
    }
    for (const [field, value] of Object.entries(settings)) propose(SETTINGS, field, value);
    if (hour !== undefined) propose(CLOCK, "hour", hour);
    for (const {id, doors} of spaces) {
        const all = [...draftedDoors(id), .../** @type {{id: string}[]} */ (doors)];
        propose(ownerOf("spaces", id), "doors", [...new Map(all.map((door) => [door.id, door])).values()]);
    }
}

/**
 * The doors of a space that the draft opens or shuts.
 * @param {string} spaceId
 */
export function draftedDoors(spaceId) {
    return /** @type {{id: string, open: boolean}[]} */ (draft.get(ownerOf("spaces", spaceId))?.doors ?? []);
}

/**
 * Takes back all that has been entered for an owner; or with `heir`, hands it on to that one.
 * @param {string} owner
 * @param {string} [heir]
 */
export function withdraw(owner, heir) {
    const fields = draft.get(owner);
    draft.delete(owner);
    if (fields && heir) draft.set(heir, fields);
    for (const [key, entry] of unfinished) {
        if (entry.owner !== owner) continue;
        unfinished.delete(key);
        if (heir) unfinished.set(keyOf(heir, entry.field), {...entry, owner: heir});
    }
    changed();
}

/** @param {string} owner */
export function proposeRemoval(owner) {
    if (isNew(owner)) return withdraw(owner);
    for (const [key, entry] of unfinished) if (entry.owner === owner) unfinished.delete(key);
    return propose(owner, "fate", "removed");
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
            const changes = draft.get(ownerOf("templates", String(fields.template)));
            const kind = changes?.kind ?? template?.kind ?? "npc";
            const facing = northAxis() === 1 ? [0, 1, 0] : [0, 0, 1];
            const defaults = {
                facing,
                home: fields.position,
                health: 100,
                dead: false,
                state: kind === "player" ? {} : {action: "none"},
            };
            return /** @type {any} */ ({...defaults, ...template, ...fields, id, kind});
        });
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

/** The body of a what-if. */
export function draftAsUpdate() {
    return toWhatIf(draft);
}

/**
 * Each change as the user counts them: to add or remove something is one, whatever its fields.
 * @returns {{owner: string, field: string, value: unknown, fault?: string}[]}
 */
export function listChanges() {
    const good = [...draft].flatMap(([owner, fields]) =>
        Object.entries(fields.fate ? {fate: fields.fate} : fields).map(([field, value]) => ({
            owner,
            field,
            value,
        })),
    );
    return [...good, ...unfinished.values()];
}

/**
 * Marks the field that npcd's refusal of an update points at.
 * @param {{pointer?: string, message: string}} problem
 * @param {Update} [update]
 */
export function pointAtRefusal({pointer, message}, update = draftAsUpdate()) {
    const target = targetOf(pointer ?? "", update);
    if (!target || refusal?.detail === message) return;
    refusal = {...target, detail: message};
    announce("draft");
}

/** Whether anything has been entered and not applied, valid or not. */
export function hasDraft() {
    return draft.size + unfinished.size > 0;
}

export function discardDraft() {
    draft.clear();
    unfinished.clear();
    changed();
}

/** Call this before whatever would drop the draft. If there is one, it asks, and discards it on a yes. */
export async function mayDropDraft() {
    if (!hasDraft()) return true;
    const may = await askToDrop(listChanges().length, state.worldId);
    if (may) discardDraft();
    return may;
}

on(["worldId", "identity"], discardDraft);
on(["previewError"], () => {
    if (!state.previewError && refusal) changed();
});
addEventListener("beforeunload", (event) => {
    // A browser asks only on a page that has been used, and otherwise logs an error.
    if (hasDraft() && navigator.userActivation.hasBeenActive) event.preventDefault();
});
