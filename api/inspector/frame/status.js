/** Says whether the view is live: in a word in the toolbar, and if need be in a line below the map. */
import {byId, setText} from "../base/dom.js";
import {sentence} from "../base/format.js";
import {state, view} from "../base/state.js";

function staleness() {
    if (!state.world) return "";
    const seconds = Math.floor((Date.now() - state.readAt) / 1000);
    return `This view is ${seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`} old.`;
}

/** @returns {{kind: string, word: string, line?: string}} the first that applies */
function status() {
    const {link, world, at, storageFault} = state;
    if (link === "locked") return {kind: "locked", word: "Needs a token"};
    if (link === "offline") return {kind: "stale", word: "Reconnecting", line: staleness()};
    if (state.isSilent)
        return {kind: "stale", word: "Not answering", line: `npcd is not answering. ${staleness()}`};
    if (link === "connecting") return {kind: "connecting", word: "Connecting"};
    if (at !== null) return {kind: "past", word: "In the past"};
    if (storageFault) {
        const line = `npcd takes no changes: ${sentence(storageFault)}`;
        return {kind: "unready", word: "Can't save", line};
    }
    if (state.isHeld) {
        const line = "The admin is holding this world. Its clock stands, and it takes no changes.";
        return {kind: "held", word: "Held", line: world ? line : ""};
    }
    if (!world) return {kind: "connected", word: "Connected"};
    return world.clock === "manual" ? {kind: "paused", word: "Paused"} : {kind: "live", word: "Live"};
}

const redraw = view(["link", "world", "at", "isSilent", "isHeld", "storageFault"], () => {
    const {kind, word, line = ""} = status();
    document.body.dataset.status = kind;
    setText(byId("link"), word);
    setText(byId("trouble"), line);
});

// A view grows older with no news at all.
setInterval(() => document.body.dataset.status === "stale" && redraw(), 1000);
