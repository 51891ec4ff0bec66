/** Saves what the page has made or fetched as a file. */
import {h} from "./dom.js";

/** The browser reads the blob after the click, and does not say when it has. */
const KEEP_MS = 60_000;

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
    const href = URL.createObjectURL(blob);
    h("a", {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
