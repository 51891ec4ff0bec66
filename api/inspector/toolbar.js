/** The bar at the top: the pickers, the clock with its controls, and the state of the link. */
import {call, hasToken, worldPath} from "./api.js";
import {byId, renderOptions, setText} from "./dom.js";
import {clock, count, timeOfDay} from "./format.js";
import {refreshWorld, useToken} from "./session.js";
import {chooseSpace, chooseWorld, state, view} from "./state.js";
import {attempt} from "./toast.js";

const LINK_WORDS = {connecting: "Connecting", live: "Live", offline: "Reconnecting", locked: "Needs a token"};

const worlds = byId("world", HTMLSelectElement);
const spaces = byId("space", HTMLSelectElement);
const pause = byId("pause", HTMLButtonElement);
const step = byId("step", HTMLButtonElement);
const stepSize = byId("step-size", HTMLSelectElement);

/**
 * @param {HTMLSelectElement} picker
 * @param {string[]} ids
 * @param {string} chosen is listed even if it does not exist just now
 */
function fillPicker(picker, ids, chosen) {
    const all = chosen && !ids.includes(chosen) ? [chosen, ...ids] : ids;
    renderOptions(picker, all.length > 0 ? all.map((id) => [id, id]) : [["", "none"]], chosen);
    picker.disabled = ids.length === 0;
}

view(["worlds", "worldId"], () => fillPicker(worlds, state.worlds?.map(({id}) => id) ?? [], state.worldId));
view(["spaceIds", "spaceId"], () => fillPicker(spaces, state.spaceIds ?? [], state.spaceId));

function isPaused() {
    return state.world?.clock === "manual";
}

function mayControlClock() {
    return state.access?.role === "owner" && state.link === "live" && state.world !== null;
}

view(["world", "access", "link"], () => {
    const {world, access, link} = state;
    setText(byId("time"), world ? clock(world.time) : "–:––.–");
    setText(byId("hour"), world ? `hour ${timeOfDay(world.hour)}` : "");
    setText(byId("population"), world ? count(world.actor_count, "actor") : "");
    setText(byId("role"), access && hasToken() ? `${access.client} · ${access.role}` : "");
    setText(byId("link"), link === "live" && isPaused() ? "Paused" : LINK_WORDS[link]);
    byId("link").dataset.link = link === "live" && isPaused() ? "paused" : link;
    byId("sign-out").hidden = !hasToken() || link === "locked";

    byId("transport").hidden = access?.role !== "owner";
    setText(pause, isPaused() ? "Resume" : "Pause");
    pause.disabled = !mayControlClock();
    step.disabled = stepSize.disabled = !mayControlClock() || !isPaused();
});

export async function togglePause() {
    if (!mayControlClock()) return;
    const body = {clock: isPaused() ? "realtime" : "manual"};
    await attempt("Could not change the clock", () => call(worldPath(), {method: "PATCH", body}));
    refreshWorld();
}

export async function stepClock() {
    if (!mayControlClock() || !isPaused()) return;
    const body = {step: Number(stepSize.value) || state.world?.settings.scan_interval};
    await attempt("Could not step", () => call(worldPath("updates"), {body, query: {limit: 1}}));
    refreshWorld();
}

worlds.addEventListener("change", () => chooseWorld(worlds.value));
spaces.addEventListener("change", () => chooseSpace(spaces.value));
pause.addEventListener("click", togglePause);
step.addEventListener("click", stepClock);
byId("sign-out").addEventListener("click", () => {
    chooseWorld("");
    useToken("");
});
