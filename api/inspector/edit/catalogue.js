/** The world's templates, behaviours and factions, as they are and as the draft would leave them. */
/** @import {Fields} from "../base/types.js" */
import {list, worldPath} from "../base/api.js";
import {isReady, Poll} from "../base/poll.js";
import {schemaOf} from "../base/schema.js";
import {on, state, update} from "../base/state.js";
import {draft, INHERIT, isNew, isRemoved, SETTINGS} from "../draft/draft.js";
import {ownerOf, partsOf} from "../draft/update.js";
import {RULE_UNITS_PER_METRE, unitsPerMetre} from "../map/camera.js";
import {redrawPanes} from "./pane.js";

const EDITORS = ["stats", "routine", "templates", "relations", "behaviours"].map((name) => `tab-${name}`);

/** The contract gives the defaults of these in rule units. */
const SCALED = ["height", "reach", "speed", "run_speed"];

/** The contract gives the defaults under `classic`. These differ under `living`. */
const LIVING_DEFAULTS = new Map(Object.entries({fov: 150, patience: 20}));
const LIVING_METRES = new Map(Object.entries({view_range: 40, help_range: 15, safe_distance: 40}));

/** @typedef {Fields & {id: string}} Entry */

/** @type {{items: Entry[], isWhole: boolean} | null} */
let behaviours = null;

/** @type {string[]} those that actors have, as far as one page of actors tells */
let actorsFactions = [];

/** How many actors that page has, if the world has more; else 0. */
export let factionSample = 0;

/** @param {AbortSignal} [signal] */
async function read(signal) {
    const {worldId} = state;
    const [templates, found] = await Promise.all(
        ["templates", "behaviours"].map((key) => list(worldPath(key), key, {signal})),
    );
    if (worldId !== state.worldId) return;
    behaviours = found;
    update({templates});
}

const poll = new Poll(1000, async (signal) => {
    if (isReady() && EDITORS.includes(state.tabId)) await read(signal);
});

const factionPoll = new Poll(10_000, async (signal) => {
    if (!isReady()) return 200;
    if (!EDITORS.includes(state.tabId)) return undefined;
    const {items, isWhole} = await list(worldPath("actors"), "actors", {query: {fields: "faction"}, signal});
    factionSample = isWhole ? 0 : items.length;
    actorsFactions = [...new Set(items.map(({faction}) => faction))];
    return redrawPanes();
});

/** Reads the templates and behaviours again, after a change to them. */
export async function readCatalogue() {
    poll.restart();
    if (state.templates) await read();
}

/** Whether the templates and behaviours have been read. */
export function isCatalogued() {
    return behaviours !== null && state.templates !== null;
}

/** @param {"templates" | "behaviours"} kind */
export function listOf(kind) {
    return kind === "templates" ? state.templates : behaviours;
}

/**
 * Those that the draft adds, which have only an id here, and then the world's.
 * @param {"templates" | "behaviours"} kind
 * @returns {Entry[]}
 */
export function catalogue(kind) {
    const real = listOf(kind)?.items ?? [];
    const added = [...draft.keys()].filter(isNew).map(partsOf);
    const ids = added.filter((owner) => owner.list === kind).map(({id}) => id);
    return [...ids.map((id) => ({id})), ...real.filter(({id}) => !ids.includes(id))];
}

/**
 * The ids that there will be once the draft is applied.
 * @param {"templates" | "behaviours"} kind
 */
export function idsOf(kind) {
    return catalogue(kind)
        .map(({id}) => id)
        .filter((id) => !isRemoved(ownerOf(kind, id)));
}

/**
 * The fields that a template will give once the draft is applied.
 * @param {string} id
 * @returns {Fields}
 */
export function draftedTemplate(id) {
    const known = state.template?.id === id ? state.template : undefined;
    const real = state.templates?.items.find((item) => item.id === id) ?? known;
    const changes = draft.get(ownerOf("templates", id));
    const fields = {...real, ...changes};
    if (changes?.vars) fields.vars = Object.assign({}, real?.vars, changes.vars);
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== INHERIT));
}

/**
 * What an actor has for a field that neither it nor its template gives.
 * @param {string} field
 */
export function defaultOf(field) {
    const classic = field === "kind" ? "npc" : schemaOf("ActorFields", field).default;
    if (SCALED.includes(field)) return (Number(classic) * unitsPerMetre()) / RULE_UNITS_PER_METRE;
    if ((draft.get(SETTINGS)?.rules ?? state.world?.settings.rules) !== "living") return classic;
    const length = LIVING_METRES.get(field);
    return length ? length * unitsPerMetre() : (LIVING_DEFAULTS.get(field) ?? classic);
}

/** Every faction that an actor, a template, a relation or the draft names. */
export function factions() {
    const holders = [...catalogue("templates"), ...draft.values(), state.world?.settings ?? {}];
    const named = holders.flatMap((/** @type {any} */ {faction, relations = [], enemies = []}) => [
        faction,
        ...relations.flatMap((/** @type {any} */ {from, to}) => [from, to]),
        ...enemies.flat(),
    ]);
    const names = new Set([...actorsFactions, ...named]);
    return [...names].filter((name) => name && name !== "@any" && name !== "@player").sort();
}

on(["identity", "worldId"], () => {
    [behaviours, actorsFactions, factionSample] = [null, [], 0];
    update({templates: null});
});
on(["tabId", "worldId", "identity"], () => [poll, factionPoll].forEach((each) => each.restart()));
