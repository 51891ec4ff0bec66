/** What the modules share. Whoever changes a part names it in `update`, and those who care are told. */
/** @import {Access, Actor, Decision, Explanation, Navmesh} from "./types.js" */
/** @import {Schema, Space, Template, Watch, World} from "./types.js" */

export const state = {
    /** Changes whenever the token does. Whatever the previous client saw or typed must go then. */
    identity: 0,
    link: /** @type {"connecting" | "live" | "offline" | "locked"} */ ("connecting"),
    /** Why it is offline, or why it is locked. */
    linkDetail: "",
    /** Whether an answer is overdue, as when the daemon hangs. */
    isSilent: false,
    /** Why the daemon can't commit; empty if it can. */
    storageFault: "",
    schemas: /** @type {Record<string, Schema> | null} */ (null),
    worlds: /** @type {World[] | null} */ (null),

    worldId: "",
    world: /** @type {World | null} */ (null),
    /** When `world` was read, by Date.now. */
    readAt: 0,
    worldIsMissing: false,
    /** Whether the admin holds the world's name. There need be no such world. */
    isHeld: false,
    /** The earlier world time that is being looked at, or null for the present. */
    at: /** @type {number | null} */ (null),
    access: /** @type {Access | null} */ (null),
    spaceIds: /** @type {string[] | null} */ (null),
    spaceId: "",
    space: /** @type {Space | null} */ (null),
    navmesh: /** @type {Navmesh | null} */ (null),

    tabId: "tab-why",
    templates: /** @type {{items: Template[], isWhole: boolean} | null} */ (null),

    hoveredId: "",
    selectedId: "",
    /** The one candidate that the explanation is narrowed to. */
    targetId: "",
    selected: /** @type {Actor | null} */ (null),
    /** The selected actor's, if it has one that can be read. */
    template: /** @type {Template | null} */ (null),
    explanation: /** @type {Explanation | null} */ (null),
    /** During a preview, the decision without it. */
    baseline: /** @type {Decision | null} */ (null),
    watch: /** @type {Watch | null} */ (null),
    selectionError: "",
    previewError: "",
};

/** @typedef {keyof typeof state | "draft" | "scene" | "camera" | "events" | "play"} Topic */

/** @type {{topics: Topic[], listener: () => void}[]} */
const subscriptions = [];

/**
 * @param {Topic[]} topics
 * @param {() => void} listener
 */
export function on(topics, listener) {
    subscriptions.push({topics, listener});
}

/** @param {...Topic} changed */
export function announce(...changed) {
    for (const {topics, listener} of subscriptions)
        if (topics.some((topic) => changed.includes(topic))) listener();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
    const keys = /** @type {(keyof typeof state)[]} */ (Object.keys(changes));
    const changed = keys.filter((key) => state[key] !== changes[key]);
    Object.assign(state, changes);
    announce(...changed);
}

/**
 * Draws now, and then at most once a frame, after any of the topics has changed.
 * @param {Topic[]} topics
 * @param {() => void} draw
 * @returns {() => void} asks for a drawing
 */
export function view(topics, draw) {
    let isDue = false;
    const request = () => {
        if (isDue) return;
        isDue = true;
        requestAnimationFrame(() => {
            isDue = false;
            draw();
        });
    };
    on(topics, request);
    draw();
    return request;
}

const NO_FINDINGS = {explanation: null, baseline: null, watch: null, selectionError: "", previewError: ""};

/** @param {string} id empty for nobody */
export function select(id) {
    if (id !== state.selectedId) update({...NO_FINDINGS, selectedId: id, targetId: "", selected: null});
}

/** @param {string} id */
export function chooseWorld(id) {
    if (id === state.worldId) return;
    select("");
    update({
        worldId: id,
        world: null,
        worldIsMissing: false,
        isHeld: false,
        at: null,
        access: null,
        spaceIds: null,
        spaceId: "",
        space: null,
        templates: null,
        template: null,
        hoveredId: "",
    });
}

/** @param {string} id */
export function chooseSpace(id) {
    if (id !== state.spaceId) update({spaceId: id, space: null});
}
