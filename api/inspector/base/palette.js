/** The colours that the map and the panels share. An actor's shape is its kind; its colour, its action. */

export const INK = {
    ground: "#0d1117",
    grid: "#151b24",
    axis: "#222b38",
    box: "#273142",
    boxEdge: "#4a5a73",
    levels: ["#1e2734", "#222c3b", "#263242", "#2a3749", "#2f3d51", "#344459"],
    verge: "#1a222e",
    wall: "#55657d",
    link: "#6fd3b8",
    sight: "#ffe9b8",
    cone: "#b9d4ff",
    noise: "#7fe0ff",
    threat: "#ff9a9d",
    effect: "#d7b8ff",
    name: "#a3afc0",
    otherFloor: "#313a48",
    door: "#c98f4e",
    label: "#c3ccd9",
    faint: "#8793a5",
    player: "#ffffff",
    dead: "#4b5565",
    selection: "#ffffff",
    preview: "#f08bd8",
    wind: "#6fb7d6",
    noticed: "#ffc46b",
};

const ACTIONS = new Map([
    ["none", "#8793a5"],
    ["look_at", "#5aa9ff"],
    ["greet", "#4fd68a"],
    ["fight", "#ff5d62"],
    ["flee", "#f2dc5d"],
    ["search", "#b18cff"],
    ["uphold_law", "#ff9f43"],
    ["return", "#3fd0d4"],
    ["investigate", "#d2b08a"],
    ["report", "#b4f03c"],
    ["custom", "#ffb3c1"],
]);

/** @param {string | undefined} action */
export function colourOf(action) {
    return ACTIONS.get(action ?? "none") ?? INK.label;
}

/** @param {import("./types.js").ListedActor} actor */
export function isDead(actor) {
    return actor.dead || actor.health <= 0;
}

/** @param {import("./types.js").ListedActor} actor */
export function colourOfActor(actor) {
    if (isDead(actor)) return INK.dead;
    return actor.kind === "player" ? INK.player : colourOf(actor.state.action);
}
