/** The fields of an actor or a template as slots, with what an actor inherits worked out from the draft. */
/** @import {Actor, Fields} from "../base/types.js" */
import {state} from "../base/state.js";
import {draft, isNew, placedActors} from "../draft/draft.js";
import {ownerOf} from "../draft/update.js";
import {defaultOf, draftedTemplate} from "./catalogue.js";
import {fieldSlot} from "./slot.js";

/** The selected actor, whether it is in the world or has only been placed. */
export function selectedActor() {
    const placed = placedActors().find(({id}) => id === state.selectedId);
    return /** @type {Actor | null} */ (placed ?? state.selected);
}

/** @param {string} field */
export function isHeritable(field) {
    return field !== "id" && Object.hasOwn(state.schemas?.TemplateFields.properties ?? {}, field);
}

/**
 * The template that the actor will have; empty for none.
 * @param {Actor} actor
 */
export function templateIdOf(actor) {
    return String(draft.get(actor.id)?.template ?? actor.template);
}

/**
 * Where an actor's value comes from, but for the draft; empty if it has no template to get it from.
 * @param {Actor} actor
 * @param {string} field
 */
export function originOf(actor, field) {
    if (!actor.template || !isHeritable(field)) return "";
    if (actor.state.overrides?.includes(field)) return "own";
    return field in draftedTemplate(templateIdOf(actor)) ? "template" : "default";
}

/**
 * @param {Actor} actor
 * @param {string} field
 */
export function actorSlot(actor, field) {
    const templateId = templateIdOf(actor);
    const inherited = draftedTemplate(templateId)[field] ?? defaultOf(field);
    if (isNew(actor.id)) {
        if (isHeritable(field)) return fieldSlot(actor.id, field, inherited);
        // It can't be created without its position, space and template, even where they are the defaults.
        const start = actor[field] ?? inherited;
        return fieldSlot(actor.id, field, undefined, start);
    }
    const isTemplateChanged = templateId !== actor.template || draft.has(ownerOf("templates", templateId));
    const follows = isTemplateChanged && ["template", "default"].includes(originOf(actor, field));
    return fieldSlot(actor.id, field, follows ? inherited : actor[field], inherited);
}

/**
 * @param {Fields & {id: string}} template
 * @param {string} field
 */
export function templateSlot(template, field) {
    return fieldSlot(ownerOf("templates", template.id), field, template[field], defaultOf(field));
}
