/* eslint no-console: "off" */
import {play} from "./town.mjs";

await play({url: process.env.NPCD_URL, token: process.env.NPCD_TOKEN, print: console.log});
