/** The question that stands between the user and losing a draft. */
import {h} from "../base/dom.js";
import {count} from "../base/format.js";
import {on} from "../base/state.js";

const text = h("p");
const dialog = /** @type {HTMLDialogElement} */ (
    h(
        "dialog",
        {id: "drop-draft", "aria-labelledby": "drop-draft-title"},
        h("h2", {id: "drop-draft-title"}, "Discard your changes?"),
        text,
        h(
            "form",
            {method: "dialog"},
            h("button", {id: "drop-draft-yes", value: "yes"}, "Discard"),
            h("button.primary", {id: "drop-draft-no", autofocus: true}, "Keep editing"),
        ),
    )
);
document.body.append(dialog);

/**
 * @param {number} changes
 * @param {string} worldId
 * @returns {Promise<boolean>}
 */
export function askToDrop(changes, worldId) {
    text.textContent = `You have not applied ${count(changes, "change")} to ${worldId}.`;
    dialog.returnValue = "";
    if (!dialog.open) dialog.showModal();
    return new Promise((resolve) =>
        dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), {once: true}),
    );
}

on(["identity"], () => {
    dialog.close();
    text.replaceChildren();
});
