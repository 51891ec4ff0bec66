/** The walkable ground of the space's level. It may be large, so it is read only when it changes. */
import {call, worldPath} from "./api.js";
import {isReady, Poll} from "./poll.js";
import {on, state, update} from "./state.js";

let wanted = "";
let shown = "";

const poll = new Poll(2000, async (signal) => {
    const id = state.space?.level;
    if (!isReady() || !id) return;
    const level = await call(worldPath("levels", id), {signal});
    if (JSON.stringify(level) === shown) return;
    update({navmesh: await call(worldPath("levels", id, "navmesh"), {signal})});
    shown = JSON.stringify(level);
});

on(["space"], () => {
    const id = state.space?.level ?? "";
    if (id === wanted) return;
    [wanted, shown] = [id, ""];
    update({navmesh: null});
    poll.restart();
});
