/** The list of the world's templates or behaviours, as cards of which one at a time is open for editing. */
/** @import {Child} from "../base/dom.js" */
/** @import {Entry} from "./catalogue.js" */
import {h} from "../base/dom.js";
import {number} from "../base/format.js";
import {emptyNote, idText} from "../base/widgets.js";
import {draft, isNew, propose} from "../draft/draft.js";
import {ownerOf} from "../draft/update.js";
import {catalogue, isCatalogued, listOf} from "./catalogue.js";
import {adder, button} from "./controls.js";
import {open, opened} from "./pane.js";

const MOST_CARDS = 100;

/**
 * `remark` stands beside the id, `summary` in a card that is shut, and `form` in one that is open.
 * @typedef {{noun: "template" | "behaviour", purpose: string, remark: (entry: Entry) => string,
 *     summary: (entry: Entry) => Child, form: (entry: Entry) => Child[],
 *     isCurrent: (id: string) => boolean}} Kind
 */

/**
 * @param {Kind} kind
 * @param {Entry} entry
 */
function card({noun, remark, summary, form, isCurrent}, entry) {
    const {id} = entry;
    const owner = ownerOf(`${noun}s`, id);
    const isOpen = opened[noun] === id;
    const toggle = () => open({[noun]: isOpen ? "" : id});
    const change = draft.has(owner) && String(draft.get(owner)?.fate ?? "changed");
    return h(
        `article.card.${noun}`,
        {"data-key": id, "data-change": change, "aria-current": isCurrent(id) && "true"},
        h(
            "header",
            {},
            h(
                "h3",
                {title: id},
                button("button.link", [owner, "open"], idText(id), toggle, {"aria-expanded": String(isOpen)}),
            ),
            h("span.verdict", {}, isNew(owner) ? "new" : remark(entry)),
        ),
        ...(isOpen ? form(entry) : [summary(entry)]),
    );
}

/**
 * @param {Kind} kind
 * @param {HTMLInputElement} filter
 * @returns {Child[]}
 */
export function cards(kind, filter) {
    if (!isCatalogued()) return [];
    const {noun, purpose} = kind;
    const all = catalogue(`${noun}s`);
    const create = (/** @type {string} */ id) => {
        if (all.some((entry) => entry.id === id)) return `There is a ${noun} with this id.`;
        propose(ownerOf(`${noun}s`, id), "fate", "new");
        filter.value = "";
        return open({[noun]: id});
    };
    const wanted = filter.value.trim();
    const found = all
        .filter(({id}) => id.toLowerCase().includes(wanted.toLowerCase()))
        .sort((a, b) => Number(b.id === wanted) - Number(a.id === wanted));
    const shown = found.filter(({id}, index) => index < MOST_CARDS || id === opened[noun]);
    const {items = [], isWhole = true} = listOf(`${noun}s`) ?? {};
    return [
        adder(["", "new"], `New ${noun}'s id`, create),
        ...shown.map((entry) => card(kind, entry)),
        all.length === 0 && emptyNote(`This world has no ${noun}s. ${purpose}`),
        all.length > 0 && found.length === 0 && emptyNote(`No ${noun} matches.`),
        found.length > shown.length &&
            emptyNote(`${number(found.length - shown.length)} more. Filter by id.`),
        !isWhole && emptyNote(`Only the first ${number(items.length)} by id are searched.`),
    ];
}
