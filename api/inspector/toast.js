/** A line at the foot of the map that says how a command went. */
import {isProblem} from "./api.js";
import {byId} from "./dom.js";
import {sentence} from "./format.js";

const element = byId("toast");
let timer = 0;

/**
 * @param {string} text
 * @param {"good" | "bad"} tone
 */
export function toast(text, tone) {
    element.textContent = text;
    element.dataset.tone = tone;
    clearTimeout(timer);
    timer = setTimeout(() => element.replaceChildren(), tone === "good" ? 3000 : 10_000);
}

/**
 * Runs a command, and shows the daemon's reason if it is refused.
 * @param {string} failure as in "Could not pause"
 * @param {() => Promise<void>} command
 */
export async function attempt(failure, command) {
    try {
        await command();
    } catch (error) {
        if (!isProblem(error)) throw error;
        toast(`${failure}: ${sentence(error.message)}`, "bad");
    }
}
