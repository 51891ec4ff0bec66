/** The tab of the world's templates, which are read only while it is open. */
/** @import {Template} from "./types.js" */
import {list, worldPath} from "./api.js";
import {byId, h, onAction, render} from "./dom.js";
import {brief, count, number} from "./format.js";
import {isReady, Poll} from "./poll.js";
import {on, state, update, view} from "./state.js";
import {emptyNote, idText} from "./widgets.js";

const TAB = "tab-templates";
const MOST_CARDS = 100;

const filter = byId("templates-filter", HTMLInputElement);

const poll = new Poll(1000, async (signal) => {
    if (!isReady() || state.tabId !== TAB) return;
    update({templates: await list(worldPath("templates"), "templates", {signal})});
});

/** @param {Template} template */
function card({id, actor_count: actors, ...fields}) {
    const terms = Object.entries(fields).map(([name, value]) =>
        h("span", {}, `${name} `, h("b", {}, idText(brief(value)))),
    );
    return h(
        "article.card.template",
        {"data-key": id, "aria-current": id === state.selected?.template && "true"},
        h("header", {}, h("h3", {title: id}, idText(id)), h("span.verdict", {}, count(actors, "actor"))),
        terms.length > 0 ? h("div.terms", {}, ...terms) : h("p.dim", {}, "It gives no values."),
    );
}

function cards() {
    if (!state.world || !state.templates) return [];
    const {items, isWhole} = state.templates;
    if (items.length === 0) return [emptyNote("This world has no templates.")];
    const wanted = filter.value.trim();
    const found = items
        .filter(({id}) => id.toLowerCase().includes(wanted.toLowerCase()))
        .sort((a, b) => Number(b.id === wanted) - Number(a.id === wanted));
    return [
        ...found.slice(0, MOST_CARDS).map(card),
        found.length === 0 && emptyNote("No template matches."),
        found.length > MOST_CARDS && emptyNote(`${number(found.length - MOST_CARDS)} more. Filter by id.`),
        !isWhole && emptyNote(`Only the first ${number(items.length)} by id are searched.`),
    ];
}

const redraw = view(["templates", "selected", "worldIsMissing"], () => render(byId("templates"), cards()));

filter.addEventListener("input", redraw);
on(["tabId", "worldId"], () => poll.restart());
onAction(byId("subject"), "template", (id) => {
    filter.value = id;
    byId(TAB).click();
    redraw();
});
