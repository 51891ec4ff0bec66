/** The editor of a list of abilities. */
/** @import {Slot} from "./slot.js" */
import {h} from "../base/dom.js";
import {schemaOf} from "../base/schema.js";
import {idText} from "../base/widgets.js";
import {unitsPerMetre} from "../map/camera.js";
import {adder, numberInput, picker, removeButton} from "./controls.js";

/** The numbers of an ability, each with its label and what it means to leave it out. */
const NUMBERS = [
    ["range", "Range", "none"],
    ["min_range", "Least range", "0"],
    ["cooldown", "Cooldown, s", "0"],
    ["duration", "Takes, s", "as attack"],
    ["below", "Health below", "any"],
];

/** @param {Slot} slot */
function abilityCard(slot) {
    const {id, on = "enemy"} = slot.get();
    slot.label = `ability ${id}`;
    const target = slot.part("on");
    const choices = schemaOf("Ability", "on").enum ?? [];
    const numbers = NUMBERS.map(([field, label, meaning]) => {
        const input = numberInput(slot.part(field), schemaOf("Ability", field), field, {
            value: undefined,
            meaning,
        });
        return h("label", {}, label, input);
    });
    return h(
        "div.entry",
        {"data-key": id},
        h("header", {}, h("b", {}, idText(id)), removeButton(slot)),
        h(
            "div.grid",
            {},
            h("label", {}, "On", picker(target.path, target.label, on, choices, target.set)),
            ...numbers,
        ),
    );
}

/** @param {Slot} slot */
export function abilitiesEditor(slot) {
    const add = (/** @type {string} */ id) =>
        slot.items().some((item) => item.get().id === id)
            ? "That is there already."
            : slot.append({id, range: 2 * unitsPerMetre()});
    return h("div.wide", {}, ...slot.items().map(abilityCard), adder(slot.path, "New ability", add));
}
