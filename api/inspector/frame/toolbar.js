/** The bar at the top: the pickers, the clock with its controls, and who is signed in. */
import {call, hasToken, sendUpdate, worldPath} from "../base/api.js";
import {byId, h, render, setText} from "../base/dom.js";
import {clock, count, timeOfDay} from "../base/format.js";
import {isReady} from "../base/poll.js";
import {isOwn, refreshWorld, useToken} from "../base/session.js";
import {chooseSpace, chooseWorld, state, view} from "../base/state.js";
import {attempt} from "../base/toast.js";
import {mayDropDraft} from "../draft/draft.js";

const worlds = byId("world", HTMLSelectElement);
const spaces = byId("space", HTMLSelectElement);
const pause = byId("pause", HTMLButtonElement);
const step = byId("step", HTMLButtonElement);
const stepSize = byId("step-size", HTMLSelectElement);

/** @param {string} id */
function option(id) {
    return h("option", {value: id, "data-key": id}, id || "none");
}

/**
 * @param {HTMLSelectElement} picker
 * @param {string[]} ids
 * @param {string} chosen is listed even if it does not exist just now
 * @param {HTMLElement[]} options
 */
function fillPicker(picker, ids, chosen, options = ids.map(option)) {
    render(picker, [!ids.includes(chosen) && option(chosen), ...options]);
    if (picker.value !== chosen) picker.value = chosen;
    picker.disabled = ids.length === 0;
}

/** The client's own worlds come first. Where there are others, all are grouped by owner. */
function fillWorlds() {
    const all = (state.worlds ?? []).toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
    const groups = [...new Set(all.map(({owner}) => owner))].map((owner) => {
        const owned = all.filter((world) => world.owner === owner);
        const label = isOwn(owned[0]) ? "Yours" : owner;
        return h("optgroup", {label, "data-key": owner}, ...owned.map(({id}) => option(id)));
    });
    const ids = all.map(({id}) => id);
    fillPicker(worlds, ids, state.worldId, all.every(isOwn) ? undefined : groups);
}

view(["worlds", "worldId"], fillWorlds);
view(["spaceIds", "spaceId"], () => fillPicker(spaces, state.spaceIds ?? [], state.spaceId));

function isPaused() {
    return state.world?.clock === "manual";
}

function mayControlClock() {
    return state.access?.role === "owner" && isReady() && state.at === null && !state.isHeld;
}

view(["world", "access", "link", "at"], () => {
    const {world, access} = state;
    setText(byId("time"), world ? clock(world.time) : "–:––.–");
    setText(byId("hour"), world ? `hour ${timeOfDay(world.hour)}` : "");
    setText(byId("population"), world ? count(world.actor_count, "actor") : "");
    setText(byId("role"), access && hasToken() ? `${access.client} · ${access.role}` : "");
    byId("sign-out").title = access ? `Forget the token of ${access.client}` : "Forget the token";
    byId("sign-out").hidden = !hasToken();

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
    await attempt("Could not step", () => sendUpdate(body));
    refreshWorld();
}

worlds.addEventListener("change", async () => {
    const wanted = worlds.value;
    if (await mayDropDraft()) chooseWorld(wanted);
    fillWorlds();
});
spaces.addEventListener("change", () => chooseSpace(spaces.value));
pause.addEventListener("click", togglePause);
step.addEventListener("click", stepClock);
byId("sign-out").addEventListener("click", async () => {
    if (await mayDropDraft()) useToken("");
});
