/** Saves the draft, or the town's tuning, as an update that a game can send. */
/** @import {Update} from "../base/types.js" */
import {Problem} from "../base/api.js";
import {byId, h} from "../base/dom.js";
import {download} from "../base/download.js";
import {state} from "../base/state.js";
import {attempt, toast} from "../base/toast.js";
import {isFitToSend} from "./apply.js";
import {draft, hasDraft} from "./draft.js";
import {readTown} from "./town.js";
import {toUpdate} from "./update.js";

/** npcd takes 4 MiB. This leaves room for the keys around the entries, and for a game's `key` or `lease`. */
const MOST_BYTES = 4 * 2 ** 20 - 4096;

/** The order in which npcd applies an update's parts, and so the order in which they can be sent apart. */
const ORDER =
    "settings hour spaces behaviours templates actors remove remove_templates remove_behaviours".split(" ");

const healing = /** @type {HTMLInputElement} */ (
    h("input", {id: "download-healed", type: "checkbox", checked: true})
);

/**
 * As few updates as npcd will take, which do the same when they are sent in turn.
 * @param {Record<string, any>} update
 */
function split(update) {
    const encoder = new TextEncoder();
    const parts = /** @type {Record<string, any>[]} */ ([{}]);
    let room = MOST_BYTES;
    for (const key of ORDER)
        for (const item of [update[key] ?? []].flat()) {
            const bytes = encoder.encode(JSON.stringify(item)).length + ",\n  ".length;
            if (bytes > MOST_BYTES)
                throw new Problem(413, "too_large", `an entry of ${key} is over 4 MiB by itself`);
            if (bytes > room) {
                parts.push({});
                room = MOST_BYTES;
            }
            room -= bytes;
            const part = parts[parts.length - 1];
            if (Array.isArray(update[key])) (part[key] ??= []).push(item);
            else part[key] = item;
        }
    return parts;
}

/**
 * JSON with one entry to a line, which suits version control.
 * @param {Record<string, unknown>} update
 */
function asLines(update) {
    const members = Object.entries(update).map(([key, value]) => {
        if (!Array.isArray(value)) return `"${key}": ${JSON.stringify(value)}`;
        return `"${key}": [\n  ${value.map((item) => JSON.stringify(item)).join(",\n  ")}]`;
    });
    return `{${members.join(",\n ")}}\n`;
}

/**
 * @param {string} stem of the file's name
 * @param {Update} update
 * @param {string} [remark]
 */
function save(stem, update, remark = "") {
    const parts = split(update);
    const isOne = parts.length === 1;
    const name = `${stem.replace(":", "-")}.${isOne ? "json" : "jsonl"}`;
    const lines = isOne ? [asLines(parts[0])] : parts.map((part) => `${JSON.stringify(part)}\n`);
    download(name, new Blob(lines, {type: isOne ? "application/json" : "application/jsonl"}));
    const use = isOne
        ? "POST it to a world's /updates."
        : `An update holds 4 MiB, so POST its ${parts.length} lines to a world's /updates in turn.`;
    toast(`Saved ${name}. ${use} ${remark}`.trim(), isOne && !remark ? "good" : "unsure");
}

async function saveDraft() {
    if (await isFitToSend("Could not download")) save(`${state.worldId}-changes`, toUpdate(draft));
}

async function saveTown() {
    const {worldId} = state;
    const town = await readTown(healing.checked);
    const levels = [...new Set(town.spaces?.map(({level}) => level))].filter(Boolean);
    const remarks = [
        levels.length > 0 && `That world needs the level ${levels.join(" and ")} first.`,
        hasDraft() && "The changes that you have not applied are not in it.",
        state.at !== null && "It is of the present.",
    ];
    save(`${worldId}-town`, town, remarks.filter(Boolean).join(" "));
}

/**
 * @param {string} id
 * @param {string} text
 * @param {string} title
 * @param {() => Promise<void>} command
 */
function saveButton(id, text, title, command) {
    const button = h("button", {id, type: "button", title}, text);
    button.addEventListener("click", async () => {
        if (button.ariaDisabled === "true") return;
        button.ariaDisabled = "true";
        await attempt("Could not download", command).finally(() => (button.ariaDisabled = "false"));
    });
    return button;
}

byId("discard").after(saveButton("download-draft", "Download", "Save these changes as an update", saveDraft));
byId("pane-settings").prepend(
    h(
        "div.town",
        {},
        h(
            "p.dim",
            {},
            "Settings, behaviours, templates, spaces and NPCs, as an update that a game can send.",
        ),
        saveButton("download-town", "Download the town", "Without players and levels", saveTown),
        h("label", {title: "Every NPC is saved alive, unhurt and rested"}, healing, "Healed"),
    ),
);
