/** The bar over the map that lists the previewed changes, with the buttons that apply and discard them. */
/** @import {Child} from "../base/dom.js" */
import {byId, h, onAction, render, setText} from "../base/dom.js";
import {sentence} from "../base/format.js";
import {select, state, view} from "../base/state.js";
import {idText} from "../base/widgets.js";
import {leadTo} from "../edit/pane.js";
import {describe} from "../edit/units.js";
import {applyDraft, applying, obstacle} from "./apply.js";
import {discardDraft, hasDraft, INHERIT, isNew, keyOf, listChanges} from "./draft.js";
import {propose, refusal, unfinished, withdraw} from "./draft.js";
import {partsOf} from "./update.js";

const NOUNS = {
    actors: "",
    templates: "template ",
    behaviours: "behaviour ",
    spaces: "",
    settings: "setting",
    clock: "world",
};

const bar = byId("draft");
const apply = byId("apply", HTMLButtonElement);

/**
 * @param {string} owner
 * @returns {Child[]}
 */
function nameOf(owner) {
    const {list, id} = partsOf(owner);
    return [NOUNS[list], id && idText(id)];
}

/**
 * @param {ReturnType<typeof listChanges>[number]} change
 * @returns {Child[]}
 */
function wording({owner, field, value, fault}) {
    if (field === "fate") return [h("b", {}, value === "new" ? "add " : "remove "), ...nameOf(owner)];
    const unset = partsOf(owner).list === "actors" ? "inherited" : "unset";
    const remark = fault ? "not valid" : value === INHERIT && unset;
    return [...nameOf(owner), ` ${field} `, remark ? h("i", {}, remark) : h("b", {}, describe(field, value))];
}

/** @param {ReturnType<typeof listChanges>[number]} change */
function chip(change) {
    const {owner, field, fault} = change;
    const key = keyOf(owner, field);
    const isRefused = refusal?.owner === owner && (field === "fate" || refusal.path[0] === field);
    const label = `Take back ${field === "fate" ? partsOf(owner).id : field}`;
    return h(
        "li",
        {"data-key": key, "data-faulty": Boolean(fault) || isRefused},
        h("span.what", {"data-lead": key}, ...wording(change)),
        h("button.icon", {type: "button", "data-revert": key, "aria-label": label}, "×"),
    );
}

/**
 * @param {string} owner
 * @param {string} field
 */
function linkTo(owner, field) {
    const attributes = {type: "button", "data-lead": keyOf(owner, field)};
    return h("button.link", attributes, ...nameOf(owner), field && field !== "fate" && ` ${field}`);
}

/** What a preview leaves out. */
function shortfall() {
    const removed = listChanges().filter(({field, value}) => field === "fate" && value === "removed");
    const lists = new Set(removed.map(({owner}) => partsOf(owner).list));
    const standIns = [
        lists.has("actors") && "a removed actor is only suspended",
        lists.has("behaviours") && "a removed behaviour only weighs 0",
        lists.has("templates") && "a removed template is still there",
    ].filter(Boolean);
    return standIns.length > 0 && `A preview can't remove anything: in it, ${standIns.join(", and ")}.`;
}

/** @returns {Child[][]} */
function notes() {
    const [faulty] = unfinished.values();
    const refused = state.previewError ? "Can't preview this" : "Refused";
    const problem = refusal?.detail ?? state.previewError;
    const place = refusal ? [" See ", linkTo(refusal.owner, refusal.path[0] ?? ""), "."] : [];
    const doubt =
        "npcd did not say whether it applied these, so they are kept. It is safe to apply them again.";
    return [
        faulty ? ["To apply, first mend ", linkTo(faulty.owner, faulty.field), `. ${faulty.fault}`] : [],
        problem ? [`${refused}: ${sentence(problem)}`, ...place] : [],
        [applying.isInDoubt && doubt],
        [obstacle()],
        [shortfall()],
        [
            !state.selectedId &&
                !faulty &&
                !state.worldIsMissing &&
                "Select an actor to see what this would change.",
        ],
    ].filter((line) => line.some(Boolean));
}

view(["draft", "access", "link", "previewError", "selectedId", "isHeld", "worldIsMissing", "at"], () => {
    if (!hasDraft() && bar.contains(document.activeElement)) byId("map").focus();
    bar.hidden = !hasDraft();
    render(byId("changes"), listChanges().map(chip));
    render(byId("draft-note"), hasDraft() ? notes().map((line) => h("span", {}, ...line)) : []);
    apply.disabled = obstacle() !== "";
    apply.ariaDisabled = String(unfinished.size > 0 || applying.isUnderWay);
    setText(apply, applying.isUnderWay ? "Applying…" : "Apply");
});

apply.addEventListener("click", applyDraft);
byId("discard").addEventListener("click", discardDraft);
onAction(bar, "lead", (key) => {
    const [owner, field] = JSON.parse(key);
    leadTo(owner, field);
});
onAction(bar, "revert", (key) => {
    const [owner, field] = JSON.parse(key);
    if (field !== "fate" || !isNew(owner)) return propose(owner, field, undefined);
    if (owner === state.selectedId) select("");
    return withdraw(owner);
});
