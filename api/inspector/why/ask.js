/** The box that narrows an explanation to one actor, found by any part of its id. */
import {isProblem} from "../base/api.js";
import {h, render, setText} from "../base/dom.js";
import {count, number} from "../base/format.js";
import {findActors, plain} from "../base/search.js";
import {on, state, update} from "../base/state.js";
import {placedActors} from "../draft/draft.js";

const MOST_SUGGESTED = 20;

const box = /** @type {HTMLInputElement} */ (
    h("input", {
        id: "target",
        type: "search",
        list: "target-ids",
        placeholder: "Ask about one actor",
        "aria-label": "Ask about one actor, by any part of its id",
        "aria-describedby": "target-note",
        autocomplete: "off",
        spellcheck: "false",
    })
);
const suggestions = h("datalist", {id: "target-ids"});
const note = h("p", {id: "target-note", role: "status"});
export const askBox = h("div.ask", {}, box, suggestions, note);

/** Counts what has been typed or chosen, so that a slow search can tell that it is out of date. */
let edits = 0;

/**
 * The ids that fit what is in the box, best first; or null if that has changed meanwhile.
 * @returns {Promise<string[] | null>}
 */
async function search() {
    const [text, began] = [box.value, edits];
    const {items, isWhole} = await findActors(text, {onlyIds: true}).catch((error) => {
        if (!isProblem(error)) throw error;
        return {items: [], isWhole: false};
    });
    if (edits !== began) return null;
    const placed = placedActors().filter(({id}) => plain(id).includes(plain(text).trim()));
    const ids = [...items, ...placed].map(({id}) => id);
    // Where not everyone could be searched, the daemon may still know the very id.
    if (ids.includes(text) || (!isWhole && ids.length === 0)) ids.unshift(text);
    return [...new Set(ids)].filter((id) => id !== state.selectedId || id === text);
}

/**
 * @param {string} targetId
 * @param {string} text
 */
function narrowTo(targetId, text) {
    update({targetId});
    setText(note, text);
    note.className = targetId ? "dim" : "error";
}

/** For when the daemon does not know the actor that was asked about. */
export function dropTarget() {
    narrowTo("", `There is no actor "${state.targetId}" now.`);
}

box.addEventListener("input", async () => {
    edits++;
    if (!box.value) narrowTo("", "");
    const ids = box.value ? await search() : [];
    if (!ids) return;
    const options = ids.slice(0, MOST_SUGGESTED).map((value) => h("option", {value}));
    // Choosing this leaves the text as it is.
    const rest = {value: box.value, label: `${number(ids.length - options.length)} more. Type on for those.`};
    render(suggestions, [...options, ids.length > options.length && h("option", rest)]);
});

async function ask() {
    const ids = box.value ? await search() : null;
    if (!ids) return;
    const [best, ...others] = ids;
    if (!best) return narrowTo("", `No other actor has "${box.value}" in its id.`);
    const rest = others.length > 0 ? ` That also fits ${count(others.length, "other")}.` : "";
    return narrowTo(best, best === box.value ? "" : `About ${best}.${rest}`);
}

box.addEventListener("change", ask);
box.addEventListener("keydown", ({key}) => key === "Enter" && ask());

on(["selectedId", "identity"], () => {
    edits++;
    box.value = "";
    suggestions.replaceChildren();
    narrowTo("", "");
});
