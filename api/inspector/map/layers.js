/** The map's layers, and the list that switches them and says what their marks mean. */
import {byId, h} from "../base/dom.js";
import {colourOf, INK} from "../base/palette.js";
import {preference} from "../base/preferences.js";
import {announce, on, state} from "../base/state.js";

const LAYERS = /** @type {const} */ ([
    ["level", "Level", INK.wall, "Walkable ground, lighter where higher"],
    ["doors", "Doors", INK.door, "Solid when shut, hollow when open"],
    ["links", "Links", INK.link, "Ladders, jumps and ways out"],
    ["sight", "Sight", INK.sight, "View and earshot of the selected NPC, or of a player's watchers"],
    ["cones", "Watched ground", INK.cone, "What any NPC sees"],
    ["noises", "Noises", INK.noise, "How far each carries"],
    ["paths", "Paths", INK.label, "The way still to go"],
    ["targets", "Targets", colourOf("fight"), "Thicker for more threat"],
    ["witnesses", "Witnesses", colourOf("report"), "On the way to a guard"],
    ["places", "Places", colourOf("search"), "Last seen, or heard from"],
    ["leash", "Leash", colourOf("return"), "How far it goes from home"],
    ["ranges", "Ranges", colourOf("look_at"), "Where it greets, attacks and looks"],
    ["names", "Names", INK.label, "And the selected actor's effects"],
]);

/** @typedef {(typeof LAYERS)[number][0]} Layer */

const choice = preference("hidden-layers");
const hidden = new Set(choice.recall()?.split(","));

/** @param {Layer} layer */
export function isShown(layer) {
    return !hidden.has(layer);
}

/** @param {Layer} layer */
function toggle(layer) {
    if (!hidden.delete(layer)) hidden.add(layer);
    announce("camera");
    choice.remember([...hidden].join(","));
}

const rows = LAYERS.map(([layer, name, colour, meaning]) => {
    const box = h("input", {type: "checkbox", name: layer, checked: isShown(layer)});
    box.addEventListener("change", () => toggle(layer));
    const sample = h("i.sample", {"data-layer": layer, "--colour": colour, "aria-hidden": "true"});
    return h("label", {}, box, sample, h("span", {}, h("b", {}, name), " ", h("span.dim", {}, meaning)));
});

const button = h("button", {type: "button", id: "show-layers", "aria-controls": "layers"}, "Layers");
const panel = h("div", {id: "layers", role: "group", "aria-label": "Layers, and what they mean"}, ...rows);

/** @param {boolean} isOpen */
function open(isOpen) {
    panel.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
}

/** @param {KeyboardEvent} event */
function closeOnEscape(event) {
    if (event.key !== "Escape" || panel.hidden) return;
    event.preventDefault();
    open(false);
    button.focus();
}

open(false);
byId("zoom").append(button);
byId("zoom").after(panel);
button.addEventListener("click", () => open(button.ariaExpanded !== "true"));
for (const element of [button, panel]) element.addEventListener("keydown", closeOnEscape);
on(["world"], () => state.world || open(false));
