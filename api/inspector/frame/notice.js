/** What stands over the map when there is nothing to show: the request for a token, or what is amiss. */
import {byId, h, render, setText} from "../base/dom.js";
import {sentence} from "../base/format.js";
import {useToken} from "../base/session.js";
import {state, view} from "../base/state.js";
import {idText} from "../base/widgets.js";
import {guide} from "./guide.js";

const token = byId("token", HTMLInputElement);

/**
 * @param {string} title
 * @param {...import("../base/dom.js").Child} text
 */
function say(title, ...text) {
    return [h("h2", {}, title), h("p", {}, ...text)];
}

function notice() {
    const {link, world, worlds, worldId, spaceIds, spaceId} = state;
    if (link === "locked") return [];
    if (link === "offline")
        return say("No connection", `Trying again every second: ${sentence(state.linkDetail)}`);
    if (state.worldIsMissing && state.isHeld) {
        const rest = ", and this npcd has no such world. It may be on its way to or from another.";
        return say("Held", "The admin is holding the name ", idText(worldId), rest);
    }
    if (state.worldIsMissing) {
        const rest = " does not exist, or is not shared with you. It will open here as soon as it does.";
        return say("No such world", idText(worldId), rest);
    }
    if (!worldId && worlds?.length === 0) return [h("h2", {}, "No worlds yet"), ...guide(null)];
    if (!world) return say("Connecting…");
    if (world.actor_count === 0 && !state.space?.boxes.length && !state.space?.level) {
        if (state.at !== null) return say("No actors then", "The world was empty at this moment.");
        const mayWrite = state.access && state.access.role !== "reader";
        const wait = "They appear here as soon as the game sends them.";
        if (!mayWrite) return say("No actors yet", wait);
        const build = " Or upload a level under Levels, and place actors from Templates.";
        return [...say("No actors yet", wait, build), ...guide(world)];
    }
    if (spaceId && spaceIds && !spaceIds.includes(spaceId))
        return say(
            "Nobody is here",
            "The space ",
            idText(spaceId),
            " has no actors now. Pick another above.",
        );
    return [];
}

view(
    ["link", "linkDetail", "world", "worlds", "worldId", "worldIsMissing", "isHeld", "spaceIds", "spaceId"],
    () => render(byId("notice"), notice()),
);

view(["link"], () => {
    const isLocked = state.link === "locked";
    byId("sign-in").hidden = !isLocked;
    setText(byId("token-fault"), isLocked ? state.linkDetail : "");
    if (isLocked) token.focus();
});

byId("sign-in").addEventListener("submit", (event) => {
    event.preventDefault();
    const entered = token.value.trim();
    if (!/^[!-~]+$/.test(entered)) {
        setText(byId("token-fault"), "A token is ASCII, without spaces.");
        return;
    }
    token.value = "";
    useToken(entered);
    byId("map").focus();
});
