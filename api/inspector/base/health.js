/** Notices a daemon that is there but unwell: one that hangs, or one that can't commit. */
import {call, isProblem} from "./api.js";
import {Poll} from "./poll.js";
import {state, update} from "./state.js";

const PATIENCE_MS = 2500;
const UNROUTED_MS = 300_000;

let overdue = 0;

/**
 * Waits for an answer that should come at once. While it is overdue, the daemon counts as silent.
 * @template T
 * @param {Promise<T>} answer
 */
export async function promptly(answer) {
    let isLate = false;
    const timer = setTimeout(() => {
        isLate = true;
        overdue++;
        update({isSilent: true});
    }, PATIENCE_MS);
    try {
        return await answer;
    } finally {
        clearTimeout(timer);
        if (isLate) update({isSilent: --overdue > 0});
    }
}

new Poll(1500, async (signal) => {
    if (state.link === "locked" || state.link === "offline") return undefined;
    try {
        await promptly(call("readyz", {signal}));
        update({storageFault: ""});
        return undefined;
    } catch (error) {
        if (!isProblem(error) || error.status === 0) throw error;
        const isUnready = error.code === "storage_unavailable";
        update({storageFault: isUnready ? error.message : ""});
        return isUnready ? undefined : UNROUTED_MS; // A proxy may keep this route to itself.
    }
});
