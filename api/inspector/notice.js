/** What stands over the map when there is nothing to show: the request for a token, or what is amiss. */
import {hasToken} from "./api.js";
import {byId, h, render, setText} from "./dom.js";
import {sentence} from "./format.js";
import {useToken} from "./session.js";
import {state, view} from "./state.js";
import {idText} from "./widgets.js";

const token = byId("token", HTMLInputElement);

/**
 * @param {string} title
 * @param {...import("./dom.js").Child} text
 */
function say(title, ...text) {
    return [h("h2", {}, title), h("p", {}, ...text)];
}

/**
 * @param {string} path
 * @param {string} options
 */
function curl(path, options) {
    const bearer = hasToken() ? ' -H "Authorization: Bearer $TOKEN"' : "";
    return h("pre", {}, `curl ${new URL(path, document.baseURI).href}${bearer} \\\n    ${options}`);
}

function notice() {
    const {link, world, worlds, worldId, spaceIds, spaceId} = state;
    if (link === "locked") return [];
    if (link === "offline")
        return say("No connection", `Trying again every second: ${sentence(state.linkDetail)}`);
    if (state.worldIsMissing) {
        return say(
            "No such world",
            idText(worldId),
            " does not exist, or is not shared with you. It will open " + "here as soon as it does.",
        );
    }
    if (!worldId && worlds?.length === 0) {
        return [
            ...say("No worlds yet", "Start npcd with --demo for a living town, or create a world:"),
            curl("v1/worlds/town", "-X PUT"),
        ];
    }
    if (!world) return say("Connecting…");
    if (world.actor_count === 0 && !state.space?.boxes.length && !state.space?.level) {
        return [
            ...say("No actors yet", "They appear here as soon as the game sends them. To add one yourself:"),
            curl(`v1/worlds/${world.id}/actors/guard`, `-X PUT -d '{"kind": "npc", "position": [0, 0, 0]}'`),
        ];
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
    ["link", "linkDetail", "world", "worlds", "worldId", "worldIsMissing", "spaceIds", "spaceId", "space"],
    () => render(byId("notice"), notice()),
);

view(["link"], () => {
    const isLocked = state.link === "locked";
    byId("sign-in").hidden = !isLocked;
    setText(byId("token-fault"), hasToken() ? "No client has that token. It may have been replaced." : "");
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
