/** The bar over the map that lists the previewed changes, with the buttons that apply and discard them. */
import {byId, h, onAction, render, setText} from "./dom.js";
import {applyDraft, discardDraft, draft, INHERIT, obstacle, propose, SETTINGS} from "./draft.js";
import {brief, sentence} from "./format.js";
import {state, view} from "./state.js";
import {idText} from "./widgets.js";

const apply = byId("apply", HTMLButtonElement);

/**
 * @param {string} owner
 * @param {string} field
 * @param {unknown} value
 */
function change(owner, field, value) {
    const key = JSON.stringify([owner, field]);
    return h(
        "li",
        {"data-key": key},
        h(
            "span.what",
            {},
            owner === SETTINGS ? "setting" : idText(owner),
            ` ${field} `,
            value === INHERIT ? h("i", {}, "inherited") : h("b", {}, brief(value)),
        ),
        h("button.icon", {type: "button", "data-revert": key, "aria-label": `Take back ${field}`}, "×"),
    );
}

function note() {
    if (state.previewError) return `Can't preview this: ${sentence(state.previewError)}`;
    const hint = state.selectedId ? "" : "Select an actor to see what this would change.";
    return `${obstacle()} ${hint}`.trim();
}

view(["draft", "access", "link", "previewError", "selectedId"], () => {
    const bar = byId("draft");
    if (draft.size === 0 && bar.contains(document.activeElement)) byId("map").focus();
    bar.hidden = draft.size === 0;
    render(
        byId("changes"),
        [...draft].flatMap(([owner, fields]) =>
            Object.entries(fields).map(([field, value]) => change(owner, field, value)),
        ),
    );
    apply.disabled = obstacle() !== "";
    setText(byId("draft-note"), note());
});

apply.addEventListener("click", applyDraft);
byId("discard").addEventListener("click", discardDraft);
onAction(byId("changes"), "revert", (key) => {
    const [owner, field] = JSON.parse(key);
    propose(owner, field, undefined);
});
