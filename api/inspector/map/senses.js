/** How far and how wide an NPC senses, as docs/senses.md has it, with its effects and the draft's changes. */
/** @import {Fields, ListedActor} from "../base/types.js" */
import {isDead} from "../base/palette.js";
import {state} from "../base/state.js";
import {draft} from "../draft/draft.js";
import {ownerOf, SETTINGS} from "../draft/update.js";
import {RULE_UNITS_PER_METRE, unitsPerMetre} from "./camera.js";

const EARSHOT_METRES = 5;

/**
 * `fov` is in radians, and the lengths are in game units. A view is limited unless it is all round and as far
 * as the NPC scans.
 * @typedef {{fov: number, sight: number, earshot: number, height: number, isLimited: boolean}} Senses
 */

/**
 * A number of an actor's, or a flag as 0 or more, as the rules would take it.
 * @param {ListedActor} actor
 * @param {string} field
 */
export function amountOf(actor, field) {
    const fields = /** @type {Fields} */ (actor);
    const isInherited = fields.template && !actor.state.overrides?.includes(field);
    const template = isInherited ? draft.get(ownerOf("templates", String(fields.template))) : undefined;
    let amount = Number(draft.get(actor.id)?.[field] ?? template?.[field] ?? fields[field] ?? 0);
    for (const effect of actor.state.effects ?? []) if (effect.field === field) amount += effect.amount ?? 1;
    return Math.max(0, amount);
}

/** @param {string} name */
export function settingOf(name) {
    return draft.get(SETTINGS)?.[name] ?? state.world?.settings[name];
}

/** @param {ListedActor} actor */
export function isAsleep(actor) {
    return Boolean(actor.state.routine?.asleep) || (amountOf(actor, "asleep") > 0 && !actor.state.woken);
}

/**
 * Null for a player, and for an NPC that is out of action.
 * @param {ListedActor} actor with the fields of its senses
 * @param {number} visibility of whoever is to be seen
 * @returns {Senses | null}
 */
export function sensesOf(actor, visibility) {
    if (actor.kind === "player" || isDead(actor) || isAsleep(actor)) return null;
    if (amountOf(actor, "suspended") || amountOf(actor, "incapacitated")) return null;
    const scan = (Number(settingOf("scan_range")) * unitsPerMetre()) / RULE_UNITS_PER_METRE;
    const degrees = Math.min(360, amountOf(actor, "fov"));
    const sight = Math.min(scan, Math.min(scan, amountOf(actor, "view_range")) * visibility);
    return {
        fov: (degrees * Math.PI) / 180,
        sight,
        earshot: Math.min(scan, EARSHOT_METRES * unitsPerMetre() * amountOf(actor, "hearing")),
        height: amountOf(actor, "height"),
        isLimited: degrees < 360 || sight < scan,
    };
}
