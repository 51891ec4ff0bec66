/** Calls to the daemon. The token goes in a header and lasts as long as the tab: it is never in a URL. */
import {state} from "./state.js";

const TOKEN_KEY = `npcd-token:${location.pathname}`;
const TIMEOUT_MS = 40_000;

/** The pauses before an update is sent again. All tries end well within the 120 s that a key lasts. */
const RETRY_MS = [250, 1000, 3000];
const TRY_MS = 15_000;
const KEY_LIFE_MS = 90_000;

/** The routes that are posted to, but change nothing. */
const ONLY_ASKS = /^v1\/worlds\/[^/]+\/(actors\/[^/]+\/explain|queries)$/;

/** The routes that take `at`. */
const HAS_A_PAST = /^v1\/worlds\/[^/]+\/(actors|spaces|templates|behaviours|levels|noises|queries)\b/;

/**
 * A refusal by the daemon, or by the page. With status 0 there was no verdict, and `code` says why:
 * `unreachable` for a read, `unknown_outcome` for a write that may have been applied, or `signed_out`.
 */
export class Problem extends Error {
    /**
     * @param {number} status
     * @param {string} code
     * @param {string} detail
     * @param {string} [pointer] where in the body the fault is
     */
    constructor(status, code, detail, pointer) {
        super(detail);
        this.status = status;
        this.code = code;
        this.pointer = pointer;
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

/** Ends the calls that were made with a token, when it changes. */
let tokenLife = new AbortController();

export function hasToken() {
    return token !== "";
}

/** @param {string} value empty to forget it */
export function setToken(value) {
    tokenLife.abort(new Problem(0, "signed_out", "the token has changed"));
    tokenLife = new AbortController();
    token = value;
    if (value) storage()?.setItem(TOKEN_KEY, value);
    else storage()?.removeItem(TOKEN_KEY);
}

/**
 * A body is sent as JSON. But a Blob, such as a File, is sent as it is, and may take any time.
 * @typedef {{method?: string, query?: Record<string, string | string[] | number | undefined>,
 *     body?: unknown, signal?: AbortSignal, timeoutMs?: number}} Options
 */

/**
 * @param {string} path relative to the page, so that a proxy may serve npcd under any prefix
 * @param {Options["query"]} query
 */
function urlOf(path, query = {}) {
    const url = new URL(path, document.baseURI);
    if (state.at !== null && HAS_A_PAST.test(path)) query = {at: state.at, ...query};
    for (const [name, value] of Object.entries(query))
        for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
    return url;
}

/**
 * Undefined if it is not JSON.
 * @param {Response} response
 */
async function readJson(response) {
    if (response.status === 204) return null;
    const text = await response.text();
    try {
        return JSON.parse(text);
    } catch {
        return undefined;
    }
}

/**
 * Why a call failed, going by its reply.
 * @param {number} status
 * @param {any} reply
 * @param {string} noVerdict the code for a call that was neither done nor refused
 */
function problemOf(status, reply, noVerdict) {
    if (reply?.code === "storage_unavailable" && noVerdict === "unknown_outcome")
        return new Problem(0, noVerdict, reply.detail);
    if (reply?.code && reply.detail) return new Problem(status, reply.code, reply.detail, reply.pointer);
    // A proxy that refuses a request has not passed it on. One that fails, as with 502 or 504, may have.
    const detail = `something other than npcd answered, with ${status}`;
    if (status >= 400 && status < 500) return new Problem(status, "not_npcd", detail);
    return new Problem(0, noVerdict, detail);
}

/**
 * @template T
 * @param {string} path
 * @param {Options} options
 * @param {(response: Response) => Promise<T | undefined>} read gives undefined for what npcd can't have sent
 * @returns {Promise<T>}
 */
async function request(path, {method, query, body, signal, timeoutMs}, read) {
    method ??= body === undefined ? "GET" : "POST";
    const isWrite = method !== "GET" && !ONLY_ASKS.test(path);
    if (isWrite && state.at !== null)
        throw new Problem(409, "looking_back", "the past can't be changed; go back to the present first");
    const noVerdict = isWrite ? "unknown_outcome" : "unreachable";

    const wanted = AbortSignal.any(signal ? [signal, tokenLife.signal] : [tokenLife.signal]);
    let response, reply;
    try {
        response = await fetch(urlOf(path, query), {
            method,
            headers: token ? {Authorization: `Bearer ${token}`} : {},
            body: body instanceof Blob ? body : JSON.stringify(body),
            signal: timeoutMs ? AbortSignal.any([wanted, AbortSignal.timeout(timeoutMs)]) : wanted,
        });
        reply = await (response.ok ? read : readJson)(response);
    } catch {
        wanted.throwIfAborted();
        throw new Problem(0, noVerdict, "npcd does not answer");
    }
    wanted.throwIfAborted();
    if (response.ok && reply !== undefined) return reply;
    throw problemOf(response.status, reply, noVerdict);
}

/**
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export function call(path, options = {}) {
    return request(path, {timeoutMs: options.body instanceof Blob ? 0 : TIMEOUT_MS, ...options}, readJson);
}

/**
 * Gets something long, whose body the caller reads for as long as it takes.
 * @param {string} path
 * @returns {Promise<Response>}
 */
export function stream(path) {
    return request(path, {}, async (response) => response);
}

/**
 * Sends an update to the current world. It has a key, so if its reply is lost it is sent again, and is
 * still applied only once. If no try gets a verdict, the Problem is `unknown_outcome`.
 * @param {object} update
 * @returns {Promise<{time: number, denied: string[], unknown: string[]}>}
 */
export async function sendUpdate(update) {
    // There is no crypto.randomUUID on plain http to another host.
    const key = `inspector-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
    const [path, sender, began] = [worldPath("updates"), tokenLife.signal, Date.now()];
    const options = {body: structuredClone(update), query: {key, limit: 1}, timeoutMs: TRY_MS};
    let doubt;
    for (const pauseMs of [0, ...RETRY_MS]) {
        if (doubt) await new Promise((resolve) => setTimeout(resolve, pauseMs));
        sender.throwIfAborted();
        if (Date.now() - began > KEY_LIFE_MS) break; // The computer has slept.
        try {
            return await call(path, options);
        } catch (error) {
            if (isProblem(error, "unknown_outcome")) doubt = error;
            // Only a refusal of the update itself shows that an earlier try was not applied either.
            else if (!doubt || !isProblem(error) || error.status === 422) throw error;
        }
    }
    sender.throwIfAborted();
    throw doubt;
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
