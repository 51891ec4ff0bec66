/** Calls to the daemon. The token goes in a header and lasts as long as the tab: it is never in a URL. */
import {state} from "./state.js";

const TOKEN_KEY = `npcd-token:${location.pathname}`;
const TIMEOUT_MS = 40_000;

/** The routes that take `at`. */
const HAS_A_PAST = /^v1\/worlds\/[^/]+\/(actors|spaces|templates|behaviours|levels|noises|queries)\b/;

/** A refusal by the daemon, or with status 0 a failure to reach it. */
export class Problem extends Error {
    /**
     * @param {number} status
     * @param {string} code
     * @param {string} detail
     */
    constructor(status, code, detail) {
        super(detail);
        this.status = status;
        this.code = code;
    }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 * @returns {error is Problem}
 */
export function isProblem(error, ...codes) {
    return error instanceof Problem && (codes.length === 0 || codes.includes(error.code));
}

/** @returns {Storage | null} */
function storage() {
    try {
        return sessionStorage;
    } catch {
        return null; // The browser forbids it, so a reload will ask for the token again.
    }
}

let token = storage()?.getItem(TOKEN_KEY) ?? "";

export function hasToken() {
    return token !== "";
}

/** @param {string} value empty to forget it */
export function setToken(value) {
    token = value;
    if (value) storage()?.setItem(TOKEN_KEY, value);
    else storage()?.removeItem(TOKEN_KEY);
}

/**
 * @typedef {{method?: string, query?: Record<string, string | string[] | number | undefined>,
 *     body?: unknown, signal?: AbortSignal}} Options
 */

/**
 * @param {string} path relative to the page, so that a proxy may serve npcd under any prefix
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function call(path, {method, query = {}, body, signal} = {}) {
    const url = new URL(path, document.baseURI);
    if (state.at !== null && HAS_A_PAST.test(path)) query = {at: state.at, ...query};
    for (const [name, value] of Object.entries(query))
        for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));

    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    let response, text;
    try {
        response = await fetch(url, {
            method: method ?? (body === undefined ? "GET" : "POST"),
            headers: token ? {Authorization: `Bearer ${token}`} : {},
            body: body === undefined ? undefined : JSON.stringify(body),
            signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        });
        text = await response.text();
    } catch {
        signal?.throwIfAborted();
        throw new Problem(0, "unreachable", "npcd does not answer");
    }
    signal?.throwIfAborted();

    let reply;
    try {
        reply = JSON.parse(text);
    } catch {
        throw new Problem(0, "unreachable", `something other than npcd answered, with ${response.status}`);
    }
    if (response.ok) return reply;
    throw new Problem(response.status, reply?.code ?? "", reply?.detail ?? `status ${response.status}`);
}

/**
 * Sends an update to the current world.
 * @param {object} update
 * @returns {Promise<{time: number, denied: string[], unknown: string[]}>}
 */
export function sendUpdate(update) {
    return call(worldPath("updates"), {body: update, query: {limit: 1}});
}

/**
 * Gathers the pages of a list, until there are no more or it has `most` items.
 * @param {string} path
 * @param {string} key
 * @param {Options} options
 * @returns {Promise<{items: any[], isWhole: boolean}>}
 */
export async function list(path, key, options, most = 10_000) {
    let items = /** @type {unknown[]} */ ([]);
    let page = /** @type {string | undefined} */ (undefined);
    do {
        /** @type {Record<string, any>} */
        const reply = await call(path, {...options, query: {...options.query, limit: 10_000, page}});
        items = items.concat(reply[key]);
        page = reply.next;
    } while (page && items.length < most);
    return {items, isWhole: !page};
}

/**
 * A browser takes "." and ".." out of a path, even when they are percent-encoded.
 * @param {string} id
 */
export function isAddressable(id) {
    return id !== "." && id !== "..";
}

/**
 * The path of the current world, or of something in it.
 * @param {...string} segments
 */
export function worldPath(...segments) {
    const all = [state.worldId, ...segments];
    const dots = all.find((segment) => !isAddressable(segment));
    if (dots) {
        const advice = "Ask with curl --path-as-is, or give it another id";
        throw new Problem(400, "unaddressable", `a browser can't put the id "${dots}" in a URL. ${advice}`);
    }
    return `v1/worlds/${all.map(encodeURIComponent).join("/")}`;
}
