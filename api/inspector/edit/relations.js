/** The tab of the stances between factions: the settings `relations` and `enemies`. */
/** @import {Slot} from "./slot.js" */
import {byId, h} from "../base/dom.js";
import {number} from "../base/format.js";
import {on, state} from "../base/state.js";
import {emptyNote} from "../base/widgets.js";
import {keyOf, SETTINGS} from "../draft/draft.js";
import {actorSlot, selectedActor} from "./actor.js";
import {factions, factionSample} from "./catalogue.js";
import {adder, button, choiceInput, faultNote, removeButton} from "./controls.js";
import {faultOfField} from "./field.js";
import {focusOn, pane} from "./pane.js";
import {fieldSlot, hasTwins, listChecks} from "./slot.js";

/** @type {[string, string][]} */
const STANCES = [
    ["enemy", "attack"],
    ["fear", "fear"],
    ["protect", "protect"],
    ["ignore", "ignore"],
];

const GROUPS = ["@player", "@any"];

/** Beyond so many rows, only those of the faction in the filter are drawn. */
const MOST_ROWS = 100;

const HELP =
    "A stance goes one way. The most specific wins. @player is a player or their ally; @any is everyone.";

const filter = /** @type {HTMLInputElement} */ (
    h("input", {
        id: "relations-filter",
        type: "search",
        placeholder: "Filter by faction",
        autocomplete: "off",
    })
);
const container = h("div", {id: "relations"});

/** @type {Set<string>} the factions that the user has named, and that nothing has yet */
const named = new Set();

/**
 * @param {Slot} slot of a relation, or of a pair of enemies
 * @param {string[]} names
 */
function row(slot, names) {
    const value = slot.get();
    const isPair = Array.isArray(value);
    const [from, to] = isPair ? [0, 1] : ["from", "to"];
    const choices = isPair ? names : [...names, ...GROUPS];
    return h(
        "div.relation",
        {"data-stance": isPair ? "enemy" : value.stance, "data-place": JSON.stringify(slot.path)},
        choiceInput(slot.part(from, `${slot.label} from`), choices),
        isPair ? h("span", {}, "attack") : choiceInput(slot.part("stance"), STANCES),
        choiceInput(slot.part(to, `${slot.label} to`), choices),
        removeButton(slot),
        faultNote(slot.fault),
    );
}

/**
 * @param {Slot} list
 * @param {string} noun
 * @param {string[]} names
 */
function rows(list, noun, names) {
    const wanted = filter.value.trim().toLowerCase();
    const found = list.items(noun).filter((item) => {
        const {from, to, 0: attackers = from, 1: victims = to} = item.get();
        return `${attackers}\n${victims}`.toLowerCase().includes(wanted);
    });
    const fault = faultOfField(list);
    return h(
        "div",
        {"data-key": noun, "data-field": list.path[1], "data-place": keyOf(SETTINGS, list.path[1])},
        found.length > MOST_ROWS &&
            emptyNote(`These are the last ${MOST_ROWS}. Filter by faction for others.`),
        ...found.slice(-MOST_ROWS).map((item) => row(item, names)),
        !found.some((item) => item.fault) && faultNote(fault),
    );
}

/**
 * Adds a relation between two that have none yet.
 * @param {Slot} relations
 * @param {string[]} names
 * @param {string} [first] the faction whose stance it is to be
 */
function addRelation(relations, names, first = names[0] ?? "@any") {
    /** @type {{from: string, to: string}[]} */
    const all = relations.get();
    const sides = [...new Set([first, ...GROUPS, ...names])];
    const isFree = (/** @type {string} */ from, /** @type {string} */ to) =>
        from !== to && !all.some((other) => other.from === from && other.to === to);
    const from = sides.find((side) => sides.some((to) => isFree(side, to))) ?? sides[0];
    relations.append({from, to: sides.find((to) => isFree(from, to)) ?? from, stance: "enemy"});
    filter.value = "";
    focusOn(JSON.stringify([...relations.path, String(all.length)]));
}

function draw() {
    const [relations, enemies] = ["relations", "enemies"].map((field) =>
        fieldSlot(SETTINGS, field, state.world?.settings[field]),
    );
    const names = [...new Set([...factions(), ...named])].sort();
    const add = () => {
        const actor = selectedActor();
        addRelation(relations, names, (actor && actorSlot(actor, "faction").get()) || undefined);
    };
    const name = (/** @type {string} */ faction) => {
        if ([...names, ...GROUPS].includes(faction)) return "That is on offer already.";
        named.add(faction);
        return addRelation(relations, [faction]);
    };
    const hasEnemies = enemies.get().length + enemies.real.length > 0;
    return [
        h("p.dim.help", {}, HELP),
        rows(relations, "relation", names),
        h("div.actions", {}, button("button", [SETTINGS, "relate"], "Add a relation", add)),
        adder([SETTINGS, "faction"], "Or one for a new faction", name),
        factionSample > 0 &&
            emptyNote(`The factions on offer are those of the first ${number(factionSample)} actors by id.`),
        hasEnemies && h("h3", {}, "Pairs in the setting enemies"),
        hasEnemies && rows(enemies, "pair of enemies", names),
    ];
}

listChecks.set("relations", (all) => {
    const distinct = [
        ...new Map(all.map((each) => [JSON.stringify([each.from, each.to, each.stance]), each])).values(),
    ];
    return (
        hasTwins(distinct, ({from, to}) => [from, to]) && "One pair has two stances. Change or remove one."
    );
});
on(["identity", "worldId"], () => named.clear());
filter.ariaLabel = "Filter relations by faction";
byId("pane-relations").append(filter, container);
pane(container, "relations", ["world"], draw, filter);
