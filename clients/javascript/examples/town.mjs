// A wanted thief walks into town. A baker greets him, and a guard runs him down.

import {Client} from "npcd";

const FRAME = 1 / 30;

export async function play({url, token, print}) {
    const places = {thief: [0, 0, 8], baker: [1, 0, 7], guard: [0, 0, 0]};
    const chasing = new Set();
    const gap = (npc) => Math.hypot(...places.thief.map((there, axis) => there - places[npc][axis]));

    const ai = new Client({
        world: "javascript", url, token, up: "y", unitsPerMetre: 1, settings: {scan_interval: 0.25},
    });
    ai.on("action", ({actor, action, target}) => {
        print(`${actor}: ${action} ${target ?? ""}`);
        if (action === "uphold_law") chasing.add(actor);
        else chasing.delete(actor);
    });
    ai.setActor("thief", {kind: "player", position: places.thief, bounty: 1500});
    ai.setActor("baker", {kind: "npc", position: places.baker});
    ai.setActor("guard", {kind: "npc", position: places.guard, guard: true});

    while (gap("guard") > 1) {
        for (const npc of chasing) {
            const share = 4 * FRAME / gap(npc);
            places[npc] = places[npc].map((here, axis) => here + share * (places.thief[axis] - here));
            ai.move(npc, places[npc]);
        }
        ai.flush(); // once a frame: calls the handlers, and sends what has changed
        await new Promise((resolve) => setTimeout(resolve, 1000 * FRAME));
    }
    await ai.close();
    print("The guard has caught the thief.");
}
