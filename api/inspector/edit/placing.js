/** Placing new actors on the map, and finding them ids that no actor has. */
import {call, isAddressable, isProblem, worldPath} from "../base/api.js";
import {select, state} from "../base/state.js";
import {attempt} from "../base/toast.js";
import {draft, entered, isNew, placedActors, propose, withdraw} from "../draft/draft.js";
import {scene} from "../map/scene.js";
import {pickPlace} from "../map/tools.js";
import {nameInput} from "./controls.js";
import {fieldSlot, Invalid} from "./slot.js";

/** Leaves room for a number within an id's 128 bytes. */
const LONGEST_STEM = 28;

/** @param {string} id */
async function isInWorld(id) {
    if (scene.figures.has(id) && !isNew(id)) return true;
    try {
        await call(worldPath("actors", id));
        return true;
    } catch (error) {
        if (isProblem(error, "actor_not_found")) return false;
        throw error;
    }
}

/**
 * As in "guard-3".
 * @param {string} template
 */
async function freshId(template) {
    const stem = [...template].slice(0, LONGEST_STEM).join("");
    let number = (state.templates?.items.find(({id}) => id === template)?.actor_count ?? 0) + 1;
    // The stride grows, so that a long run of ids that are taken costs few requests.
    for (let stride = 1; ; stride *= 2) {
        while (draft.has(`${stem}-${number}`) || scene.figures.has(`${stem}-${number}`)) number++;
        if (!(await isInWorld(`${stem}-${number}`))) return `${stem}-${number}`;
        number += stride;
    }
}

/**
 * Places an actor at each click on the map, until the user stops.
 * @param {string} template
 */
export async function placeActors(template) {
    const {worldId, identity} = state;
    let queue = Promise.resolve();
    for (let position; (position = await pickPlace(`Click to place each ${template}`));) {
        const fields = {fate: "new", template, space: state.spaceId || "main", position};
        const place = async () => {
            const id = await freshId(template);
            if (worldId !== state.worldId || identity !== state.identity) return;
            for (const [field, value] of Object.entries(fields)) propose(id, field, value);
            select(id);
        };
        // One by one, so that no two get the same id, and without missing a click meanwhile.
        queue = queue.then(() => attempt("Could not place it", place));
    }
}

/**
 * Gives a placed actor the id that has been typed for it, if that is free.
 * @param {string} owner
 */
async function settleId(owner) {
    const typed = entered(owner, "id");
    if (typed instanceof Invalid) return;
    const id = String(typed ?? owner);
    const isTaken = isAddressable(id) && ((id !== owner && draft.has(id)) || (await isInWorld(id)));
    if (!isNew(owner) || entered(owner, "id") !== typed) return;
    const fault = isAddressable(id) ? isTaken && "Another actor has this id." : "A URL can't hold this id.";
    if (fault) propose(owner, "id", new Invalid(id, fault), fault);
    else if (id !== owner) {
        propose(owner, "id", undefined);
        withdraw(owner, id);
        if (state.selectedId === owner) select(id);
    }
}

/**
 * Makes sure that no placed actor would be merged into one that the world has.
 * @param {boolean} maySeemTaken as when an Apply may have created them already
 */
export async function settleIds(maySeemTaken) {
    for (const {id} of placedActors()) if (!maySeemTaken || entered(id, "id")) await settleId(id);
}

/** @param {string} owner a placed actor */
export function idInput(owner) {
    const slot = fieldSlot(owner, "id", owner);
    const settle = () => entered(owner, "id") && attempt("Could not check the id", () => settleId(owner));
    return {slot, input: nameInput(slot, {act: settle, leave: settle})};
}
