/** The tab of the world's levels: what each is like, and which spaces have it. */
/** @import {Polygon} from "./plan.js" */
/** @import {Box, Space} from "../base/types.js" */
import {call, list, sendUpdate, worldPath} from "../base/api.js";
import {byId, h, onAction, render} from "../base/dom.js";
import {count, metres, number} from "../base/format.js";
import {isReady, Poll} from "../base/poll.js";
import {chooseSpace, on, state, view} from "../base/state.js";
import {attempt, toast} from "../base/toast.js";
import {emptyNote, idText} from "../base/widgets.js";
import {northAxis} from "../map/camera.js";
import {showNewLevel} from "../map/tools.js";
import {input} from "./options.js";
import {paintPlan, planOf, squareMetres} from "./plan.js";
import {obstacle, uploadForm} from "./upload.js";

/**
 * @typedef {{id: string, triangles: number, polygons: number, bounds: Box, agent_radius: number,
 *     agent_height: number, agent_climb: number, agent_slope: number, space_count: number}} Level
 */

const MOST_CARDS = 50;
const MOST_SPACES = 5;

const pane = byId("pane-levels");
const note = h("div", {id: "levels-note"});
const filter = input({type: "search", placeholder: "Filter by name", "aria-label": "Filter levels by name"});
const cards = h("div", {id: "levels", tabindex: -1});
pane.append(note, uploadForm, filter, cards);

/** @type {Level[] | null} */
let levels = null;
/** @type {Space[]} */
let spaces = [];
/** The one level whose ground is read and drawn. Until the user picks one, it is the level on the map. */
let openId = "";
let isNewlyOpen = false;
let bakedId = "";
/** @type {{of: string, plan: Polygon[], area: number} | null} */
let ground = null;

/**
 * Changes when the level is baked anew.
 * @param {Level} level
 */
function versionOf(level) {
    return JSON.stringify({...level, space_count: undefined});
}

function openLevel() {
    return levels?.find(({id}) => id === (openId || state.space?.level));
}

const poll = new Poll(2000, async (signal) => {
    if (state.tabId !== "tab-levels") return undefined;
    if (!isReady()) return 100;
    const read = async (/** @type {string} */ key) =>
        (await list(worldPath(key), key, {signal}, Infinity)).items;
    [levels, spaces] = await Promise.all([read("levels"), read("spaces")]);
    redraw();

    const level = openLevel();
    if (!level || versionOf(level) === ground?.of) return undefined;
    const plan = planOf(await call(worldPath("levels", level.id, "navmesh"), {signal}));
    ground = {of: versionOf(level), plan, area: squareMetres(plan)};
    redraw();
    return undefined;
});

/** The space on show. A world with no spaces gets the one that actors are in by default. */
function thisSpace() {
    return state.spaceId || "main";
}

/** @param {Space} space */
function spaceLink({id}) {
    return h("button.link", {type: "button", "data-space": id, title: "Show it on the map"}, idText(id));
}

/** @param {Level} level */
function facts(level) {
    const [width, depth, height] = [0, northAxis(), 3 - northAxis()].map((axis) =>
        metres(level.bounds.max[axis] - level.bounds.min[axis]),
    );
    const area = ground?.of === versionOf(level) ? `${number(ground.area)} m² in ` : "";
    const users = spaces.filter((space) => space.level === level.id);
    const links = users.slice(0, MOST_SPACES).map(spaceLink);
    if (users.length > links.length) links.push(h("span", {}, `${number(users.length - links.length)} more`));
    const walker = `${metres(level.agent_height)} tall, ${metres(level.agent_radius)} in radius`;
    const limits = `steps of ${metres(level.agent_climb)}, slopes of ${number(level.agent_slope)}°`;
    return Object.entries({
        Size: [`${width} by ${depth}, ${height} tall; ${count(level.triangles, "triangle")}`],
        Walkable: [area + count(level.polygons, "polygon")],
        Walkers: [`${walker}; ${limits}`],
        Spaces: users.length > 0 ? links : ["None"],
    }).flatMap(([term, content]) => [h("dt", {}, term), h("dd", {}, ...content)]);
}

/** @param {Level} level */
function actions({id, space_count: users}) {
    const disabled = obstacle() !== "";
    const isHere = spaces.some((space) => space.id === thisSpace() && space.level === id);
    const toggle = {type: "button", disabled, [isHere ? "data-take" : "data-give"]: id};
    const title = users > 0 && "Take it from its spaces first";
    return [
        h("button", toggle, isHere ? "Take from " : "Give to ", idText(thisSpace())),
        h("button", {type: "button", disabled, "data-new-space": id}, "New space"),
        h("button", {type: "button", disabled: disabled || users > 0, title, "data-delete": id}, "Delete"),
    ];
}

/** @param {Level} level */
function card(level) {
    const isOpen = level === openLevel();
    const picture = {width: 720, height: 360, role: "img", "aria-label": "The walkable ground, from above"};
    const opener = {type: "button", "data-open": level.id, "aria-expanded": String(isOpen)};
    return h(
        "article.card.level",
        {"data-key": level.id},
        h("header", {}, h("button.link", {...opener, title: "See what is walkable"}, idText(level.id))),
        isOpen && ground?.of === versionOf(level) && h("canvas", picture),
        h("dl", {}, ...facts(level)),
        h("footer", {}, ...actions(level)),
    );
}

function listing() {
    if (!levels) return [];
    if (levels.length === 0) return [emptyNote("This world has no levels, so its ground is open and flat.")];
    const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
    const found = levels.filter(({id}) => id.toLowerCase().includes(wanted));
    // What has just been baked goes beside the form.
    found.sort((a, b) => Number(b.id === bakedId) - Number(a.id === bakedId));
    return [
        ...found.slice(0, MOST_CARDS).map(card),
        found.length === 0 && emptyNote("No level matches."),
        found.length > MOST_CARDS && emptyNote(`${number(found.length - MOST_CARDS)} more. Filter by name.`),
    ];
}

const redraw = view(["access", "at", "isHeld", "link", "spaceId", "worldIsMissing", "tabId"], () => {
    const hasWorld = state.worldId !== "" && !state.worldIsMissing;
    render(note, [obstacle() && emptyNote(hasWorld ? obstacle() : "Choose a world to see its levels.")]);
    filter.hidden = !levels || levels.length <= MOST_CARDS;
    render(cards, listing());
    const [canvas, level] = [cards.querySelector("canvas"), openLevel()];
    if (!canvas || !level || !ground) return;
    paintPlan(canvas, ground.plan, level.bounds);
    if (isNewlyOpen) canvas.parentElement?.scrollIntoView({block: "nearest"});
    isNewlyOpen = false;
});

/** @param {string} spaceId */
async function showSpace(spaceId) {
    chooseSpace(spaceId);
    await showNewLevel();
}

/**
 * @param {string} spaceId
 * @param {string} levelId empty for none
 */
function giveLevel(spaceId, levelId) {
    return attempt("Could not change the space's level", async () => {
        await sendUpdate({spaces: [{id: spaceId, level: levelId}]});
        toast(`The space ${spaceId} now has ${levelId ? `the level ${levelId}` : "no level"}.`, "good");
        poll.restart();
        await showSpace(spaceId);
    });
}

/** @param {string} stem */
function vacantSpaceId(stem) {
    const taken = new Set(spaces.map(({id}) => id));
    let id = stem;
    for (let copy = 2; taken.has(id); copy++) id = `${stem}-${copy}`;
    return id;
}

/** @param {string} id */
function open(id) {
    openId = id;
    isNewlyOpen = id !== "";
    poll.restart();
}

onAction(cards, "open", open);
onAction(cards, "space", (id) => attempt("Could not show the space", () => showSpace(id)));
onAction(cards, "give", (id) => giveLevel(thisSpace(), id));
onAction(cards, "take", () => giveLevel(thisSpace(), ""));
onAction(cards, "new-space", (id) => giveLevel(vacantSpaceId(id), id));
onAction(cards, "delete", (id) => {
    if (!confirm(`Delete the level "${id}"? npcd does not keep its file.`)) return;
    cards.focus();
    attempt("Could not delete the level", async () => {
        await call(worldPath("levels", id), {method: "DELETE"});
        toast(`Deleted the level ${id}.`, "good");
        poll.restart();
    });
});

uploadForm.addEventListener("baked", (event) => {
    bakedId = /** @type {CustomEvent<string>} */ (event).detail;
    ground = null;
    filter.value = "";
    open(bakedId);
    if (bakedId === state.space?.level) attempt("Could not show the level", showNewLevel);
});

filter.addEventListener("input", redraw);
on(["tabId", "at"], () => poll.restart());
on(["identity", "worldId", "worldIsMissing"], () => {
    [levels, spaces, ground, filter.value] = [null, [], null, ""];
    open("");
    redraw();
});
