/** Finds actors anywhere in the world. The daemon has no search, so this reads a brief list of them all. */
/** @import {ListedActor} from "./types.js" */
import {list, worldPath} from "./api.js";
import {words} from "./format.js";
import {isDead} from "./palette.js";
import {on} from "./state.js";

const FIELDS = "kind,space,faction,template,health,dead,state.action,state.behaviour";
export const MOST_SEARCHED = 100_000;

/** A list serves for a second, or in a large world for so many times as long as it took to read. */
const FRESH_MS = 1000;
const FRESH_FACTOR = 5;

/** @typedef {ListedActor & {space: string, faction: string, template: string}} Found has only FIELDS */

/** @type {{reading: Promise<{items: Found[], isWhole: boolean}>, staleAt: number} | null} */
let directory = null;

function everyone() {
    const began = performance.now();
    if (directory && began < directory.staleAt) return directory.reading;
    const reading = list(worldPath("actors"), "actors", {query: {fields: FIELDS}}, MOST_SEARCHED);
    const own = (directory = {reading, staleAt: Infinity});
    reading.then(
        () => (own.staleAt = began + Math.max(FRESH_MS, FRESH_FACTOR * (performance.now() - began))),
        () => (own.staleAt = 0),
    );
    return reading;
}

/**
 * Text as it is compared, with no case and no underscores.
 * @param {string} text
 */
export function plain(text) {
    return words(text).toLowerCase();
}

/**
 * What an actor is doing, in a word or two.
 * @param {ListedActor} actor
 */
export function doing(actor) {
    return isDead(actor) ? "dead" : (actor.state.behaviour ?? words(actor.state.action ?? "player"));
}

/**
 * The actors that have each word of the text in their id, kind, action, faction, template or space. The very
 * id comes first, then ids that start with the text, then ids that have it, then the rest.
 * @param {string} text
 * @param {{onlyIds?: boolean}} [options]
 * @returns {Promise<{items: Found[], isWhole: boolean}>} not whole in a world of over MOST_SEARCHED
 */
export async function findActors(text, {onlyIds = false} = {}) {
    const {items, isWhole} = await everyone();
    const phrase = plain(text).trim();
    const wanted = phrase.split(/\s+/);
    /** @type {Found[][]} */
    const ranks = [[], [], [], [], []];
    for (const actor of items) {
        const {id, kind, faction, template, space} = actor;
        const name = plain(id);
        const about = onlyIds ? name : plain([id, kind, doing(actor), faction, template, space].join(" "));
        if (!wanted.every((word) => about.includes(word))) continue;
        const fits = [id === text, name === phrase, name.startsWith(phrase), name.includes(phrase), true];
        ranks[fits.indexOf(true)].push(actor);
    }
    return {items: ranks.flat(), isWhole};
}

on(["identity", "worldId", "worldIsMissing", "at"], () => {
    directory = null;
});
