/** How an actor stands once the draft or its timed effects are counted, which its fields leave out. */
/** @import {Actor} from "../base/types.js" */
import {draft, INHERIT, placedActors} from "../draft/draft.js";

/**
 * The actor of that id that exists only in the draft, if any.
 * @param {string} id
 */
export function placedActor(id) {
    return /** @type {Actor | undefined} */ (placedActors().find((actor) => actor.id === id));
}

/**
 * With the values that the draft gives it.
 * @template {{id: string}} T
 * @param {T} actor
 * @returns {T}
 */
export function asDrafted(actor) {
    const given = Object.entries(draft.get(actor.id) ?? {}).filter(([, value]) => value !== INHERIT);
    return {...actor, ...Object.fromEntries(given)};
}

/**
 * @param {Actor} actor
 * @param {string} field
 */
function effectsOn(actor, field) {
    return (actor.state.effects ?? []).filter((effect) => effect.field === field);
}

/**
 * @param {Actor} actor
 * @param {string} flag
 */
export function isSet(actor, flag) {
    return actor[flag] === true || effectsOn(actor, flag).length > 0;
}

/**
 * @param {Actor} actor
 * @param {string} field a number
 */
export function withEffects(actor, field) {
    return effectsOn(actor, field).reduce((sum, {amount = 0}) => sum + amount, Number(actor[field] ?? 0));
}

/**
 * Why it is out of play, if it is.
 * @param {Actor} actor
 */
export function absence(actor) {
    if (isSet(actor, "dead") || withEffects(actor, "health") <= 0) return "dead";
    return isSet(actor, "suspended") ? "suspended" : "";
}

/** @param {Actor} actor */
export function isAsleep(actor) {
    return (isSet(actor, "asleep") && !actor.state.woken) || actor.state.routine?.asleep === true;
}
