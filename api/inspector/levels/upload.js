/** The form that uploads a level. It keeps the file and the options, to be mended and tried again. */
import {call, isProblem, list, worldPath} from "../base/api.js";
import {byId, h, setText} from "../base/dom.js";
import {count} from "../base/format.js";
import {on, state, view} from "../base/state.js";
import {failureText, toast} from "../base/toast.js";
import {assumeFormat, explainRefusal, input, markFaulty, optionRows, readOptions} from "./options.js";

const FORMATS = ["obj", "glb", "json"];

const accept = FORMATS.map((format) => `.${format}`).join();
const picker = input({id: "level-file", type: "file", accept, hidden: true});
const chosen = h("bdi");
const hint = h("span.dim");
const zone = h("button", {id: "level-zone", type: "button"}, chosen, hint);
const name = input({name: "level", autocomplete: "off", spellcheck: "false"});
const options = h("fieldset", {}, h("label.option.wide", {}, h("span", {}, "Name"), name), ...optionRows);
const button = h("button.primary", {id: "level-send"});
const progress = h("progress", {"aria-label": "Uploading and baking"});
const outcome = h("p", {id: "level-outcome", role: "alert"});
const details = h("div", {}, options, h("footer", {}, button, progress));

/** It sends `baked`, with the level's id as its `detail`. */
export const uploadForm = /** @type {HTMLFormElement} */ (
    h("form", {id: "level-form", "aria-label": "Upload a level"}, picker, zone, details, outcome)
);

/** @type {File | null} */
let file = null;
/** @type {AbortController | null} the upload under way */
let upload = null;

/** Why the levels can't be changed now. Empty if they can. */
export function obstacle() {
    if (state.at !== null) return "Go back to the present to change levels.";
    if (state.link !== "live" || !state.access) return "Waiting for npcd.";
    if (state.isHeld) return "The world is held, and takes no changes until it is released.";
    return state.access.role === "reader" ? "A reader can look at levels, but not change them." : "";
}

const redraw = view(["access", "at", "isHeld", "link"], () => {
    setText(chosen, file?.name ?? "Choose a level's file, or drop it here");
    setText(hint, file ? "Choose another file, or drop it here" : "OBJ, GLB or JSON");
    setText(button, upload ? "Cancel" : "Upload and bake");
    details.hidden = !file;
    progress.hidden = !upload;
    for (const part of [zone, options]) part.toggleAttribute("disabled", Boolean(upload || obstacle()));
    button.toggleAttribute("disabled", !upload && obstacle() !== "");
});

/**
 * @param {string} text
 * @param {"good" | "bad" | "plain"} [tone]
 */
function say(text, tone = "bad") {
    outcome.textContent = text;
    outcome.dataset.tone = tone;
}

/** @param {File} candidate */
function formatOf(candidate) {
    return FORMATS.find((format) => candidate.name.toLowerCase().endsWith(`.${format}`));
}

/** @param {File[]} files among which may be a level's materials and textures */
function take(files) {
    const [level, ...others] = files.filter(formatOf);
    if (!level) return say(`npcd can't read ${files[0].name}. Export it as OBJ, or as binary glTF (.glb).`);
    if (others.length > 0) return say("Upload one level at a time.");
    if (level.name !== file?.name) {
        name.value = level.name.replace(/\.\w+$/, "");
        assumeFormat(formatOf(level) ?? "");
    }
    file = level;
    say("");
    markFaulty([]);
    details.hidden = false;
    button.focus();
    redraw();
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function mayReplace(id, signal) {
    const {items} = await list(worldPath("levels"), "levels", {signal});
    const users = items.find((level) => level.id === id)?.space_count;
    if (!users) return true;
    return confirm(`Replace the level "${id}"? It is in use: ${count(users, "space")} will change at once.`);
}

/**
 * Null if it can't be read. Once a chosen file is exported again, Chromium refuses to read it, and Firefox
 * would send it with its old length.
 * @param {File} source
 */
function contentOf(source) {
    return new Response(source.stream()).blob().catch(() => null);
}

/**
 * @param {File} source
 * @param {AbortSignal} signal
 */
async function send(source, signal) {
    const id = name.value.trim();
    if (!id) {
        name.focus();
        return say("Give the level a name.");
    }
    const read = readOptions();
    if (read.fault !== undefined) return say(read.fault);
    const body = await contentOf(source);
    if (!body) return say(`${source.name} has changed or moved. Choose it again.`);
    if (!(await mayReplace(id, signal))) return;

    say("Uploading and baking. The world goes on meanwhile.", "plain");
    const query = {...read.query, format: formatOf(source)};
    await call(worldPath("levels", id), {method: "PUT", query, body, signal});
    say(`Baked ${id}.`, "good");
    uploadForm.dispatchEvent(new CustomEvent("baked", {detail: id}));
}

uploadForm.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (upload) {
        upload.abort();
        return say("Cancelled. If the bake had just ended, the level is in the list.", "plain");
    }
    if (!file) return;
    const {signal} = (upload = new AbortController());
    say("");
    markFaulty([]);
    button.focus(); // The options are about to be disabled.
    redraw();
    try {
        await send(file, signal);
    } catch (error) {
        if (signal.aborted || isProblem(error, "signed_out")) return;
        if (!isProblem(error)) throw error;
        say(explainRefusal(failureText("Not uploaded", error)));
    } finally {
        upload = null;
        redraw();
    }
});

zone.addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
    if (picker.files?.length) take([...picker.files]);
    picker.value = ""; // Or choosing the same file again would go unnoticed.
});

// A file may be dropped anywhere. Left to itself, the browser would leave the page to show it.
window.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("awaiting");
});
window.addEventListener("dragleave", () => zone.classList.remove("awaiting"));
window.addEventListener("drop", (event) => {
    zone.classList.remove("awaiting");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    byId("tab-levels").click();
    if (upload) toast("Wait for the upload that is under way, or cancel it.", "bad");
    else if (!obstacle()) take([...event.dataTransfer.files]);
});
window.addEventListener("beforeunload", (event) => upload && event.preventDefault());

on(["worldId"], () => upload && toast("The level's upload was cancelled, as you left its world.", "unsure"));
on(["identity", "worldId"], () => {
    upload?.abort();
    file = null;
    uploadForm.reset();
    say("");
    redraw();
});
