/** Playing: the button that takes over a player, and gives her back. The play_ modules have the rest. */
import "./play_hud.js";
import "./play_input.js";
import {byId, h, setText} from "./dom.js";
import {isDemoWorld, startPlaying, stopPlaying} from "./play_session.js";
import {outage, play} from "./play_state.js";
import {scene} from "./scene.js";
import {state, view} from "./state.js";
import {attempt, toast} from "./toast.js";

const DEMO_PLAYER = "wren";

const button = h("button.primary", {type: "button", hidden: true});
byId("play").append(button);

let isStarting = false;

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

view(["play", "scene", "selected", "world", "access", "link"], () => {
    const id = play.session?.id ?? candidate();
    button.hidden = id === undefined;
    button.dataset.playing = String(play.session !== null);
    button.ariaDisabled = String(!play.session && obstacle() !== "");
    button.title = play.session ? `Let go of ${id} (Esc)` : obstacle() || `Take over ${id}`;
    setText(button, play.session ? "Stop playing" : "Play");
});

button.addEventListener("click", async () => {
    if (play.session) return stopPlaying();
    if (obstacle()) return toast(obstacle(), "bad");
    const id = candidate();
    if (!id || isStarting) return;
    isStarting = true;
    await attempt("Could not play", () => startPlaying(id)).finally(() => (isStarting = false));
    if (play.session) byId("map").focus();
});
