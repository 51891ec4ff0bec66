/** Sends the draft to the world, and says what came of it. */
/** @import {Actor, Decision, Explanation, Fields} from "../base/types.js" */
import {call, isProblem, sendUpdate, worldPath} from "../base/api.js";
import {count, sentence, words} from "../base/format.js";
import {refreshWorld} from "../base/session.js";
import {announce, on, select, state, update} from "../base/state.js";
import {attempt, toast} from "../base/toast.js";
import {readCatalogue} from "../edit/catalogue.js";
import {leadTo} from "../edit/pane.js";
import {settleIds} from "../edit/placing.js";
import {draft, draftAsUpdate, isNew, keyOf, listChanges, pointAtRefusal} from "./draft.js";
import {propose, refusal, unfinished} from "./draft.js";
import {scanFor, watchersOf} from "./scan.js";
import {partsOf, toUpdate} from "./update.js";

const OWNERS_LISTS = {
    settings: "settings",
    clock: "the hour",
    templates: "templates",
    behaviours: "behaviours",
};

/** `isInDoubt` holds from an Apply whose outcome is unknown until one that is answered. */
export const applying = {isUnderWay: false, isInDoubt: false};

/** The draft as it was when the explanation on show came. A later edit has not been previewed. */
let explainedDraft = "";

/** Why the caller may not apply the draft; empty if it may. */
export function obstacle() {
    const role = state.access?.role;
    if (state.worldIsMissing) return "The world is gone. These changes are kept, in case it comes back.";
    if (!role || state.link !== "live") return "Waiting for npcd.";
    if (role === "reader") return "A reader can preview changes, but not apply them.";
    if (state.at !== null) return "The past can't be changed. Go back to the present to apply this.";
    if (state.isHeld) return "The world is held, and takes no changes until it is released.";
    const lists = [...draft.keys()].map((owner) => partsOf(owner).list);
    const barred = Object.entries(OWNERS_LISTS).find(([list]) => lists.some((other) => other === list));
    return role === "writer" && barred ? `Only the world's owner can change ${barred[1]}.` : "";
}

/**
 * Whether every entry can be sent. If not, it takes the user to the first that can't.
 * @param {string} failure as in "Could not apply"
 */
export async function isFitToSend(failure) {
    await settleIds(applying.isInDoubt);
    const [first] = unfinished.values();
    if (!first) return true;
    toast(`${failure}: ${first.field} is not valid. ${first.fault}`, "bad");
    leadTo(first.owner, first.field);
    return false;
}

/** @param {Partial<Decision>} decision */
function inWords({action = "none", behaviour, target}) {
    return [behaviour ?? (action === "none" ? "nothing" : words(action)), target && `(${target})`]
        .join(" ")
        .trim();
}

/**
 * How what the NPC does now differs from what the preview showed; empty if it does not.
 * @param {Actor} npc
 * @param {Decision} previewed
 */
async function surprise(npc, previewed) {
    const [does, would] = [npc.state, previewed].map(inWords);
    if (does === would) return "";
    /** @type {Explanation} */
    const {summary} = await call(worldPath("actors", npc.id, "explain"), {
        query: {limit: 1, units: "metres", target: previewed.target},
    }).catch(() => ({summary: ""}));
    return `But ${npc.id} chose ${does}, not ${would} as previewed: the world may have moved on. ${summary}`;
}

/**
 * Reads what the forms show, so that they don't fall back to the old values when the draft goes.
 * @returns {Promise<Actor | null>} the selected actor
 */
async function catchUp() {
    const {worldId, selectedId} = state;
    const read = async (/** @type {string[]} */ ...path) => call(worldPath(...path));
    const [actor, world] = await Promise.allSettled([
        selectedId ? read("actors", selectedId) : null,
        read(),
        readCatalogue(),
    ]);
    const selected = actor.status === "fulfilled" ? actor.value : null;
    if (worldId !== state.worldId) return null;
    if (world.status === "fulfilled") update({world: world.value});
    if (selected?.id === state.selectedId) update({selected});
    refreshWorld();
    return selected;
}

/**
 * Takes what has been applied out of the draft. What has been edited meanwhile stays.
 * @param {Map<string, Fields>} applied
 */
function settle(applied) {
    for (const [owner, fields] of applied)
        for (const [field, value] of Object.entries(fields))
            if (draft.get(owner)?.[field] === value && !unfinished.has(keyOf(owner, field)))
                propose(owner, field, undefined);
}

/**
 * Should this fail, the NPCs follow at their next scan.
 * @param {string[] | true} scan
 */
function promptScan(scan) {
    return sendUpdate({scan}).catch(() => {});
}

/** @param {Map<string, Fields>} changes */
async function send(changes) {
    const {worldId} = state;
    const body = toUpdate(changes);
    const leaving = [...changes].filter(([id, {position, space}]) => (position || space) && !isNew(id));
    const scan = await scanFor(body, [...leaving.map(([id]) => id), ...(body.remove ?? [])]);
    if (worldId !== state.worldId) return null;
    // npcd steers its walkers at the end of an update. The preview is of after that, so the scan must be too.
    const scansLater = body.actors?.some(({position, facing}) => position || facing);
    try {
        const reply = await sendUpdate(scansLater ? body : {...body, scan});
        applying.isInDoubt = false;
        if (scansLater && worldId === state.worldId) await promptScan(scan);
        return {...reply, isScanWhole: scan === true};
    } catch (error) {
        if (isProblem(error, "unknown_outcome")) applying.isInDoubt = worldId === state.worldId;
        else if (isProblem(error)) pointAtRefusal(error, body);
        if (refusal) leadTo(refusal.owner, refusal.path[0]);
        throw error;
    }
}

/**
 * Prompts the NPCs around the actors that have changed. They are sought only now, so that the update follows
 * the preview as closely as it can.
 * @param {Map<string, Fields>} applied
 * @param {string} explained has scanned already, and is to be left with what it chose
 */
async function promptNeighbours(applied, explained) {
    const changed = new Set(toUpdate(applied).actors?.map(({id}) => id));
    const scan = (await watchersOf([...changed])).filter((id) => id !== explained);
    if (scan.length > 0) await promptScan(scan);
}

async function apply() {
    const {worldId, identity, selectedId, explanation, baseline} = state;
    const isPreviewed = (baseline || isNew(selectedId)) && explainedDraft === JSON.stringify(draftAsUpdate());
    const previewed = isPreviewed && explanation?.decision;
    if (!(await isFitToSend("Could not apply"))) return;
    const sent = new Map(draft);
    const done = `Applied ${count(listChanges().length, "change")}.`;
    const isStillHere = () => worldId === state.worldId && identity === state.identity;
    const reply = await send(sent);
    if (!reply || !isStillHere()) return;

    const skipped = [
        ...reply.denied.map((id) => `another client has authority over ${id}`),
        ...reply.unknown
            .filter((id) => sent.has(id) && sent.get(id)?.fate !== "removed")
            .map((id) => `${id} no longer exists`),
    ];
    for (const id of reply.denied) sent.delete(id);
    if (sent.get(state.selectedId)?.fate === "removed") select("");
    const npc = await catchUp();
    if (!reply.isScanWhole && isStillHere()) await promptNeighbours(sent, selectedId);
    const difference = previewed && npc?.id === selectedId ? await surprise(npc, previewed) : "";
    if (!isStillHere()) return;
    settle(sent);
    if (skipped.length > 0) toast(`Not all was applied: ${sentence(skipped.join("; "))}`, "bad");
    else toast(`${done} ${difference}`.trim(), difference ? "unsure" : "good");
}

export async function applyDraft() {
    if (listChanges().length === 0 || obstacle() || applying.isUnderWay) return;
    applying.isUnderWay = true;
    announce("draft");
    try {
        await attempt("Could not apply", apply);
    } finally {
        applying.isUnderWay = false;
        announce("draft");
    }
}

on(["explanation"], () => (explainedDraft = JSON.stringify(draftAsUpdate())));
on(["draft"], () => {
    if (draft.size === 0) applying.isInDoubt = false;
});
