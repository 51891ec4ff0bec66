/** The tab of the world's behaviours: making, editing and removing them, and giving them out. */
/** @import {Entry} from "./catalogue.js" */
/** @import {Slot} from "./slot.js" */
import {byId, h} from "../base/dom.js";
import {number} from "../base/format.js";
import {schemaOf} from "../base/schema.js";
import {idText} from "../base/widgets.js";
import {draft, isNew, isRemoved, propose, proposeRemoval} from "../draft/draft.js";
import {ownerOf} from "../draft/update.js";
import {actorSlot, selectedActor, templateSlot} from "./actor.js";
import {cards} from "./cards.js";
import {catalogue} from "./catalogue.js";
import {conditionsEditor, conditionText} from "./conditions.js";
import {adder, button, removeButton} from "./controls.js";
import {fateRow} from "./fate.js";
import {fieldRow} from "./field.js";
import {pane} from "./pane.js";
import {fieldSlot} from "./slot.js";

const filter = /** @type {HTMLInputElement} */ (
    h("input", {id: "behaviours-filter", type: "search", placeholder: "Filter by id", autocomplete: "off"})
);
const container = h("div", {id: "behaviours"});

/**
 * @param {Entry} behaviour
 * @param {string} field
 */
function behaviourSlot(behaviour, field) {
    const owner = ownerOf("behaviours", behaviour.id);
    return fieldSlot(owner, field, behaviour[field], schemaOf("BehaviourEntry", field).default);
}

/** The selected NPC's list of behaviours. */
function selectedList() {
    const actor = selectedActor();
    return actor && actor.kind !== "player" ? actorSlot(actor, "behaviours") : null;
}

/**
 * @param {Slot} list of behaviours
 * @param {string} id
 */
function toggle(list, id) {
    const index = list.get().indexOf(id);
    if (index < 0) list.append(id);
    else list.part(index).set(undefined);
}

/** @param {string} id */
function giveButton(id) {
    const list = selectedList();
    if (!list) return h("span.dim", {}, "Select an NPC to give it this.");
    const text = h("span", {}, list.get().includes(id) ? "Take from " : "Give to ", idText(list.path[0]));
    return button("button", [ownerOf("behaviours", id), "give"], text, () => toggle(list, id));
}

/** @param {string} id */
function templatesRow(id) {
    const lists = new Map(catalogue("templates").map((each) => [each.id, templateSlot(each, "behaviours")]));
    const holders = [...lists].filter(([, list]) => list.get().includes(id));
    const tags = holders.map(([template, list]) => {
        const item = list.part(list.get().indexOf(id), `${id} from ${template}`);
        return h("span.tag", {}, idText(template), removeButton(item));
    });
    const give = (/** @type {string} */ template) => {
        const list = lists.get(template);
        if (!list) return "There is no such template.";
        return list.get().includes(id) ? "It has this already." : list.append(id);
    };
    const path = [ownerOf("behaviours", id), "templates"];
    return h(
        "div.holders",
        {},
        h("div.tags", {}, ...tags),
        adder(path, "Give to a template", give, [...lists.keys()]),
    );
}

/** @param {string} id */
function remove(id) {
    const owner = ownerOf("behaviours", id);
    // npcd takes a behaviour out of the lists that name it, but only one that it has heard of.
    if (isNew(owner))
        for (const [holder, {behaviours: ids}] of draft)
            if (Array.isArray(ids) && ids.includes(id))
                propose(holder, "behaviours", ids.toSpliced(ids.indexOf(id), 1));
    proposeRemoval(owner);
}

/** @param {Entry} behaviour */
function form(behaviour) {
    const {id} = behaviour;
    const owner = ownerOf("behaviours", id);
    const fate = fateRow(owner, "behaviour", [giveButton(id)], () => remove(id));
    if (isRemoved(owner)) return [fate];
    const numbers = ["weight", "duration", "cooldown"].map((field) =>
        fieldRow(behaviourSlot(behaviour, field), schemaOf("BehaviourEntry", field)),
    );
    const when = behaviourSlot(behaviour, "when");
    return [
        fate,
        ...numbers,
        fieldRow(when, schemaOf("BehaviourEntry", "when"), [], conditionsEditor(when)),
        templatesRow(id),
    ];
}

/**
 * The behaviour as it will be, leaving out any entry that is not valid.
 * @param {Entry} behaviour
 * @returns {any}
 */
function drafted(behaviour) {
    return {...behaviour, ...draft.get(ownerOf("behaviours", behaviour.id))};
}

/** @param {Entry} behaviour */
function summary(behaviour) {
    const terms = (drafted(behaviour).when ?? []).map((/** @type {any} */ each) =>
        h("span", {}, conditionText(each)),
    );
    return terms.length > 0 ? h("div.terms", {}, ...terms) : h("p.dim", {}, "It has no conditions.");
}

/** @type {import("./cards.js").Kind} */
const BEHAVIOURS = {
    noun: "behaviour",
    purpose: "A behaviour is one more thing that an NPC can choose to do, such as to beg from a rich player.",
    remark: (behaviour) => `weight ${number(drafted(behaviour).weight)}`,
    isCurrent: (id) => selectedList()?.get().includes(id) ?? false,
    summary,
    form,
};

filter.ariaLabel = "Filter behaviours by id";
byId("pane-behaviours").append(filter, container);
pane(container, "behaviours", ["selected", "selectedId"], () => cards(BEHAVIOURS, filter), filter);
