/** The commands that put a first scene into an empty daemon or an empty world. */
/** @import {World} from "../base/types.js" */
import {hasToken} from "../base/api.js";
import {h} from "../base/dom.js";

const THIEF_METRES = 6;

/** What a world is like if it is created with no body. */
const NEW_WORLD = {id: "town", up: "z", units_per_metre: 70};

/**
 * @param {string} path
 * @param {string} options
 */
function curl(path, options) {
    const url = new URL(path, document.baseURI).href.replaceAll("'", "%27");
    const bearer = hasToken() ? ' \\\n  -H "Authorization: Bearer $TOKEN"' : "";
    return `curl '${url}'${bearer} ${options}`;
}

/**
 * Adds a guard, and a wanted player straight in front of him.
 * @param {Pick<World, "id" | "up" | "units_per_metre">} world
 */
function addScene({id, up, units_per_metre: units}) {
    const ahead = Number((THIEF_METRES * units).toPrecision(6));
    const position = up === "y" ? [0, 0, ahead] : [0, ahead, 0];
    return curl(
        `v1/worlds/${id}/updates`,
        `-d '{"scan": true, "actors": [
  {"id": "guard", "kind": "npc", "guard": true, "moved_by": "npcd",
   "position": [0, 0, 0]},
  {"id": "thief", "kind": "player", "bounty": 1500,
   "position": [${position.join(", ")}]}]}'`,
    );
}

/** @param {World | null} world null if there is none yet */
export function guide(world) {
    const create = world ? "" : `${curl(`v1/worlds/${NEW_WORLD.id}`, "-X PUT")}\n`;
    const where = hasToken() ? "a shell that has your token in $TOKEN" : "a shell";
    return [
        h("p", {}, `To see a guard go after a wanted player, paste this into ${where}:`),
        h("pre", {tabindex: 0, "aria-label": "Commands"}, create + addScene(world ?? NEW_WORLD)),
        h("p", {}, "For a whole town that you can play in, start ", h("code", {}, "npcd --demo"), "."),
    ];
}
