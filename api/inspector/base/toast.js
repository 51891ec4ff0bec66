/** A line at the foot of the map that says how a command went. */
import {isProblem} from "./api.js";
import {byId} from "./dom.js";
import {sentence} from "./format.js";
import {on} from "./state.js";

const element = byId("toast");
let timer = 0;

/**
 * @param {string} text
 * @param {"good" | "bad" | "unsure"} tone
 */
export function toast(text, tone) {
    element.textContent = text;
    element.dataset.tone = tone;
    clearTimeout(timer);
    timer = setTimeout(() => element.replaceChildren(), tone === "good" ? 3000 : 10_000);
}

/**
 * What to tell the user about a command that did not end well.
 * @param {string} failure as in "Could not pause"
 * @param {import("./api.js").Problem} problem
 */
export function failureText(failure, {code, message}) {
    if (code !== "unknown_outcome") return `${failure}: ${sentence(message)}`;
    return `This may or may not have gone through: ${sentence(message)} Check before you try again.`;
}

/**
 * Runs a command, and shows the daemon's reason if it is refused.
 * @param {string} failure as in "Could not pause"
 * @param {() => Promise<unknown>} command
 */
export async function attempt(failure, command) {
    try {
        await command();
    } catch (error) {
        if (!isProblem(error)) throw error;
        if (error.code === "signed_out") return;
        toast(failureText(failure, error), error.code === "unknown_outcome" ? "unsure" : "bad");
    }
}

on(["identity"], () => element.replaceChildren());
