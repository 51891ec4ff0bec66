/** Playing: the button that takes over a player, and gives her back. */
import "./hud.js";
import "./input.js";
import {byId, h, setText} from "../base/dom.js";
import {announce, on, state, view} from "../base/state.js";
import {attempt, toast} from "../base/toast.js";
import {scene} from "../map/scene.js";
import {isClaimed, isDemoWorld, startPlaying, stopPlaying} from "./session.js";
import {outage, play} from "./state.js";

const DEMO_PLAYER = "wren";

const button = h("button.primary", {type: "button", hidden: true});
byId("play").append(button);

let isStarting = false;

/** The player whom the user has been told that another tab is playing. */
let contested = "";

/** The player who is selected, or else the demo's, or else the first on the map. */
function candidate() {
    if (!state.world) return undefined;
    if (state.selected?.kind === "player") return state.selected.id;
    if (isDemoWorld() && state.space?.level === "town") return DEMO_PLAYER;
    for (const {actor} of scene.figures.values()) if (actor.kind === "player") return actor.id;
    return undefined;
}

/** Why the user can't begin; empty if they can. */
function obstacle() {
    if (state.at !== null) return "Go back to the present to play.";
    if (state.access?.role === "reader") return "A reader can watch, but it takes a writer's token to play.";
    return outage();
}

view(["play", "scene", "selected", "world", "access", "link", "isSilent"], () => {
    const id = play.session?.id ?? candidate();
    button.hidden = id === undefined;
    button.dataset.playing = String(play.session !== null);
    button.ariaDisabled = String(!play.session && obstacle() !== "");
    button.title = play.session ? `Let go of ${id} (Esc)` : obstacle() || `Take over ${id}`;
    setText(button, play.session ? "Stop playing" : id === contested ? "Take over" : "Play");
});

/** @param {string} id */
async function begin(id) {
    contested = id !== contested && (await isClaimed(id)) ? id : "";
    announce("play");
    if (!contested) return startPlaying(id);
    toast(`${id} is being played in another tab, or was a moment ago. Press again to take over.`, "unsure");
}

on(["worldId"], () => (contested = ""));

button.addEventListener("click", async () => {
    if (play.session) return stopPlaying();
    if (obstacle()) return toast(obstacle(), "bad");
    const id = candidate();
    if (!id || isStarting) return;
    isStarting = true;
    await attempt("Could not play", () => begin(id)).finally(() => (isStarting = false));
    if (play.session) byId("map").focus();
});
