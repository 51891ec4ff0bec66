// Works the puppet from standard input.

import {createInterface} from "node:readline";
import {answer} from "./puppet.mjs";

for await (const line of createInterface({input: process.stdin}))
    process.stdout.write(`${await answer(line)}\n`);
process.exit();
