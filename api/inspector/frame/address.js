/** Keeps the world, the space and the selected actor in the address, so that a view can be linked to. */
import {chooseSpace, chooseWorld, select, state, view} from "../base/state.js";
import {mayDropDraft} from "../draft/draft.js";
import {selectWithSpace} from "../why/selection.js";

function readAddress() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {URLSearchParams} named */
function follow(named) {
    const world = named.get("world");
    const space = named.get("space");
    if (!world) return;
    chooseWorld(world);
    if (space) chooseSpace(space);
    (space ? select : selectWithSpace)(named.get("actor") ?? "");
}

function write() {
    const parts = Object.entries({world: state.worldId, space: state.spaceId, actor: state.selectedId});
    const hash = new URLSearchParams(parts.filter(([, value]) => value)).toString();
    if (hash !== location.hash.slice(1)) history.replaceState(null, "", `#${hash}`);
    document.title = state.worldId ? `${state.worldId} · npcd inspector` : "npcd inspector";
}

follow(readAddress());
addEventListener("hashchange", async () => {
    const named = readAddress();
    const isLeaving = (named.get("world") || state.worldId) !== state.worldId;
    if (!isLeaving || (await mayDropDraft())) follow(named);
    write();
});
view(["worldId", "spaceId", "selectedId"], write);
