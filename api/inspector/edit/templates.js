/** The tab of the world's templates: making, editing and removing them, and placing actors from them. */
/** @import {Entry} from "./catalogue.js" */
import {byId, h, onAction} from "../base/dom.js";
import {count, place} from "../base/format.js";
import {fieldsOf} from "../base/schema.js";
import {state} from "../base/state.js";
import {idText} from "../base/widgets.js";
import {entered, INHERIT, isRemoved, keyOf, placedActors, propose} from "../draft/draft.js";
import {ownerOf} from "../draft/update.js";
import {isHeritable, templateSlot} from "./actor.js";
import {cards} from "./cards.js";
import {defaultOf, draftedTemplate} from "./catalogue.js";
import {adder, button, faultNote} from "./controls.js";
import {fateRow} from "./fate.js";
import {fieldRow} from "./field.js";
import {focusOn, open, pane} from "./pane.js";
import {idInput, placeActors} from "./placing.js";
import {describe} from "./units.js";

const filter = byId("templates-filter", HTMLInputElement);

/** @param {Entry} template */
function summary({id}) {
    const terms = Object.entries(draftedTemplate(id))
        .filter(([field]) => isHeritable(field))
        .map(([field, value]) => h("span", {}, `${field} `, h("b", {}, idText(describe(field, value)))));
    return terms.length > 0 ? h("div.terms", {}, ...terms) : h("p.dim", {}, "It gives no values.");
}

/**
 * @param {Entry} template
 * @param {string} field
 */
function unsetButton(template, field) {
    const owner = ownerOf("templates", template.id);
    const isUnset = entered(owner, field) === INHERIT;
    const verb = isUnset ? "Keep" : "Unset";
    const toggle = () => propose(owner, field, isUnset || !(field in template) ? undefined : INHERIT);
    return button("button.link", [owner, field, "unset"], verb, toggle, {"aria-label": `${verb} ${field}`});
}

/** @param {ReturnType<typeof placedActors>[number]} actor */
function placedRow({id, position}) {
    const {slot, input} = idInput(id);
    return h("div.placed", {}, input, h("span.dim", {}, `at ${place(position)}`), faultNote(slot.fault));
}

/** @param {Entry} template */
function form(template) {
    const {id, actor_count: heirs = 0} = template;
    const owner = ownerOf("templates", id);
    const placer = button("button", [owner, "place"], "Place on the map", () => placeActors(id));
    const fate = fateRow(owner, "template", [placer]);
    const warning = `Its ${count(Number(heirs), "actor")} must be removed too, or given another template.`;
    if (isRemoved(owner)) return [fate, heirs !== 0 && h("p.dim", {}, warning)];

    const fields = fieldsOf("ActorFields").filter(([field]) => isHeritable(field));
    const isGiven = (/** @type {string} */ field) => field in template || entered(owner, field) !== undefined;
    const others = fields.map(([field]) => field).filter((field) => !isGiven(field));
    const add = (/** @type {string} */ name) => {
        const field = name.toLowerCase().replaceAll(" ", "_");
        if (!isHeritable(field)) return "A template has no such field. Choose one from the list.";
        if (!isGiven(field)) propose(owner, field, defaultOf(field));
        return focusOn(keyOf(owner, field));
    };
    const rows = fields
        .filter(([field]) => isGiven(field))
        .map(([field, schema]) =>
            fieldRow(templateSlot(template, field), schema, [unsetButton(template, field)]),
        );
    const placed = placedActors().filter((actor) => actor.template === id);
    return [
        fate,
        ...placed.map(placedRow),
        ...rows,
        adder([owner, "field"], "A field to give", add, others.sort()),
    ];
}

/** @type {import("./cards.js").Kind} */
const TEMPLATES = {
    noun: "template",
    purpose: "A template holds the values that many actors share. Make one to place actors on the map.",
    remark: (template) => count(Number(template.actor_count), "actor"),
    isCurrent: (id) => id === state.selected?.template,
    summary,
    form,
};

pane(byId("templates"), "templates", ["selected"], () => cards(TEMPLATES, filter), filter);
onAction(byId("subject"), "template", (id) => {
    filter.value = id;
    open({template: id}, "templates");
});
