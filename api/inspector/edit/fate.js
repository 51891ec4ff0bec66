/** The button that removes an actor, a template or a behaviour, or takes that back. */
import {h} from "../base/dom.js";
import {isRemoved, keyOf, propose, proposeRemoval} from "../draft/draft.js";
import {button, faultNote} from "./controls.js";
import {fieldSlot} from "./slot.js";

/**
 * @param {string} owner
 * @param {string} noun
 * @param {import("../base/dom.js").Child[]} others the buttons that stand beside it while the owner stays
 */
export function fateRow(owner, noun, others = [], remove = () => proposeRemoval(owner)) {
    const keep = () => propose(owner, "fate", undefined);
    const parts = isRemoved(owner)
        ? [h("span.dim", {}, "Apply will remove it."), button("button", [owner, "keep"], "Keep it", keep)]
        : [...others, h("span.spacer"), button("button.danger", [owner, "remove"], `Remove ${noun}`, remove)];
    const {fault} = fieldSlot(owner, "fate", undefined);
    return h(
        "div.actions",
        {"data-key": "fate", "data-place": keyOf(owner, "fate")},
        ...parts,
        faultNote(fault),
    );
}
