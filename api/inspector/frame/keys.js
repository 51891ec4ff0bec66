/** The keyboard's shortcuts. index.html lists them for the user. */
import {byId} from "../base/dom.js";
import {select, state} from "../base/state.js";
import {applyDraft} from "../draft/apply.js";
import {hasDraft, mayDropDraft, positionOf, proposeMove} from "../draft/draft.js";
import {camera, centreOn, northAxis, pan, unitsPerMetre, zoom} from "../map/camera.js";
import {flip} from "../map/flip.js";
import {fitSpace, scene} from "../map/scene.js";
import {unfold} from "./folds.js";
import {selectNeighbour} from "./roster.js";
import {tabs} from "./tabs.js";
import {stepClock, togglePause} from "./toolbar.js";

const MOVE_METRES = 0.5;
const ARROWS = new Map([
    ["ArrowLeft", [-1, 0]],
    ["ArrowRight", [1, 0]],
    ["ArrowUp", [0, 1]],
    ["ArrowDown", [0, -1]],
]);

const map = byId("map");
const help = byId("help", HTMLDialogElement);

function selectedActor() {
    return state.selected ?? scene.figures.get(state.selectedId)?.actor;
}

function centreOnSelected() {
    const actor = selectedActor();
    if (actor) centreOn(positionOf(actor)[0], positionOf(actor)[northAxis()]);
}

function showHelp() {
    help.showModal();
    help.scrollTop = 0; // The focus goes to the button at its foot.
}

function focusSearch() {
    unfold("actors");
    byId("search", HTMLInputElement).select();
    byId("search").focus();
}

const COMMANDS = new Map(
    Object.entries({
        "]": () => selectNeighbour(1),
        "[": () => selectNeighbour(-1),
        "+": () => zoom(1.5),
        "=": () => zoom(1.5),
        "-": () => zoom(1 / 1.5),
        f: fitSpace,
        c: centreOnSelected,
        v: flip,
        m: () => map.focus(),
        "/": focusSearch,
        p: togglePause,
        ".": stepClock,
        ...Object.fromEntries(tabs.map((tab, index) => [index + 1, () => tab.click()])),
        "?": showHelp,
        escape: () => (hasDraft() ? mayDropDraft() : select("")),
    }),
);

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function commandFor(event) {
    const {key, target} = event;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) return applyDraft;
    // Some layouts need AltGr or Option for a bracket, so only Ctrl and Command are left to the browser.
    if ((event.ctrlKey && !event.getModifierState("AltGraph")) || event.metaKey) return undefined;
    if (target instanceof Element && target.matches("input:not([type=checkbox]), select, textarea"))
        return key === "Escape" ? () => map.focus() : undefined;

    const arrow = ARROWS.get(key);
    if (!arrow) return event.altKey && /^\w$/.test(key) ? undefined : COMMANDS.get(key.toLowerCase());
    if (event.altKey) return undefined;
    const actor = selectedActor();
    const step = MOVE_METRES * unitsPerMetre();
    if (event.shiftKey)
        return actor && (() => proposeMove(actor.id, positionOf(actor), arrow[0] * step, arrow[1] * step));
    if (target !== map && target !== document.body) return undefined;
    return () => pan((arrow[0] * camera.width) / 10, (-arrow[1] * camera.height) / 10);
}

document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
});

byId("show-help").addEventListener("click", showHelp);
byId("close-help").addEventListener("click", () => help.close());
