// The game that `bench` measures: crowd.mjs URL ACTORS TICKS. Each tick is sent before the next begins.

import {readFileSync} from "node:fs";
import {setTimeout as sleep} from "node:timers/promises";
import {Client} from "npcd";

const [url, count, ticks] = process.argv.slice(2);
const ai = new Client({world: "crowd", url, ttl: 600});
const ids = Array.from({length: Number(count)}, (_, number) => `actor-${number}`);

async function finishTick() {
    ai.flush();
    while (ai.pending) {
        await sleep(1000 / 30);
        ai.flush();
    }
}

// Node 18 has no clock for one thread. Linux brings its figure up to date when the process's clock is read.
function readClocks() {
    const {user, system} = process.cpuUsage();
    const thread = Number.parseInt(readFileSync("/proc/thread-self/schedstat", "ascii")) / 1e6;
    return {thread, process: (user + system) / 1000};
}

ids.forEach((id, number) =>
    ai.setActor(id, {kind: number % 50 ? "npc" : "player", position: [number * 500, 0, 0]}));
await finishTick();

const figures = {runtime: `Node ${process.versions.node}`, thread: [], process: []};
let before = readClocks();
for (let tick = 1; tick <= Number(ticks); tick++) {
    ids.forEach((id, number) => ai.move(id, [number * 500, tick * 0.5, tick], [1, tick * 0.01, 0]));
    await finishTick();
    const after = readClocks();
    for (const clock of ["thread", "process"]) figures[clock].push(after[clock] - before[clock]);
    before = after;
}
process.stdout.write(JSON.stringify(figures), () => process.exit());
