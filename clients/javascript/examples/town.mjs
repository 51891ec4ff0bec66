// A thief wakes a baker and picks her pocket. She runs to tell a guard, who hunts him down.

import {Client} from "npcd";

const FRAME = 1 / 30;
const SPEED = 5;
const HOMES = {thief: [2, 0, 19], baker: [0, 0, 14], guard: [0, 0, 0]};

export async function play({url, token, print}) {
    const places = {...HOMES};
    const headings = {baker: Math.PI, guard: Math.PI};
    const orders = new Map();
    const bounties = {};
    const gap = (from, to) => Math.hypot(to[0] - from[0], to[2] - from[2]);

    // One frame of an action: turns the NPC, and walks it.
    function carryOut({actor, action, target, point}) {
        const [x, y, z] = places[actor];
        const isSeeking = action === "search" || action === "investigate"; // it must not be led to its target
        let goal = target && !isSeeking ? places[target] : point ?? HOMES[actor];
        if (action === "flee") goal = [x + 100 * (x - goal[0]), y, z + 100 * (z - goal[2])];
        const hasArrived = gap(places[actor], goal) < 1;
        if (isSeeking && hasArrived) headings[actor] += 2 * FRAME; // it looks about
        else headings[actor] = Math.atan2(goal[0] - x, goal[2] - z);
        const facing = [Math.sin(headings[actor]), 0, Math.cos(headings[actor])];
        const stride = hasArrived || action === "look_at" || action === "greet" ? 0 : SPEED * FRAME;
        places[actor] = [x + stride * facing[0], y, z + stride * facing[2]];
        ai.move(actor, places[actor], facing);
    }

    async function playUntilBesideThief(npc) {
        while (gap(places[npc], places.thief) > 1.5) {
            for (const order of orders.values()) if (order.action !== "none") carryOut(order);
            ai.flush(); // once a frame: calls the handlers, and sends what has changed
            await new Promise((resolve) => setTimeout(resolve, 1000 * FRAME));
        }
    }

    const ai = new Client({
        world: "javascript", url, token, up: "y", unitsPerMetre: 1, settings: {rules: "living"},
    });
    ai.on("action", (event) => {
        print(`${event.actor}: ${event.action} ${event.target ?? ""}`.trimEnd());
        orders.set(event.actor, event);
    });
    ai.on("crime", ({actor, target, crime, bounty}) => {
        print(`${actor} learns of a ${crime} by ${target}`);
        bounties[target] = (bounties[target] ?? 0) + bounty;
        ai.setActor(target, {bounty: bounties[target]});
    });
    ai.on("woke", ({actor}) => print(`${actor} wakes`));
    ai.on("found_body", ({actor, target}) => print(`${actor} finds ${target} dead`));
    ai.on("reset", ({actor}) => ai.setActor(actor, {health: 100}));
    ai.setActor("thief", {kind: "player", position: places.thief});
    ai.setActor("baker", {kind: "npc", position: places.baker, facing: [0, 0, -1], asleep: true});
    ai.setActor("guard", {kind: "npc", position: places.guard, facing: [0, 0, -1], guard: true});

    ai.noise(places.thief, 10, "thief");
    await playUntilBesideThief("baker");
    ai.crime("thief", "pickpocket", "baker");
    await playUntilBesideThief("guard");
    await ai.close();
    print("The guard has caught the thief.");
}
