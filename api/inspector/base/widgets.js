/** Small pieces that several panels show. */
/** @import {Child} from "./dom.js" */
import {h} from "./dom.js";
import {words} from "./format.js";
import {colourOf} from "./palette.js";

/**
 * The shape that the map gives this kind.
 * @param {string} kind
 * @param {string} colour
 */
export function glyph(kind, colour) {
    return h("i.glyph", {"data-kind": kind, "--colour": colour, "aria-hidden": "true"});
}

/**
 * @param {string} action
 * @param {string} [behaviour] is shown in place of `custom`
 */
export function actionChip(action, behaviour) {
    const attributes = {"--colour": colourOf(action), title: behaviour && `Behaviour ${behaviour}`};
    return h("span.chip", attributes, behaviour ? idText(behaviour) : words(action));
}

/**
 * An id, kept from turning the text around it if it is written right to left.
 * @param {string} id
 */
export function idText(id) {
    return h("bdi", {}, id);
}

/**
 * @param {string} id
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function actorLink(id, attributes = {}) {
    return h("button.link", {type: "button", "data-actor": id, title: id, ...attributes}, idText(id));
}

/**
 * @param {number} share from 0 to 1
 * @param {string} colour
 * @param {number} [mark] where to draw a tick, from 0 to 1
 */
export function bar(share, colour, mark) {
    const percent = `${(100 * Math.min(1, Math.max(0, share))).toFixed(1)}%`;
    return h(
        "span.bar",
        {"--share": percent, "--colour": colour, "aria-hidden": "true"},
        h("span.fill"),
        mark !== undefined && h("span.mark", {"--share": `${(100 * mark).toFixed(1)}%`}),
    );
}

/** @param {string} text */
export function emptyNote(text) {
    return h("p.empty", {}, text);
}

/**
 * A card of the selected actor's panel. It takes the focus if what had that within it goes.
 * @param {string} spec as for `h`
 * @param {string} name tells it from the other cards
 * @param {...Child} children
 */
export function card(spec, name, ...children) {
    // No actor's id has a line break.
    return h(`${spec}.card`, {"data-key": `\n${name}`, tabindex: -1}, ...children);
}

/**
 * The same, about an actor who perceives or is perceived.
 * @param {string} spec
 * @param {{id: string, perceived: boolean}} actor
 * @param {...Child} children
 */
export function actorCard(spec, {id, perceived}, ...children) {
    return h(`${spec}.card`, {"data-key": id, "data-perceived": perceived, tabindex: -1}, ...children);
}

/**
 * A note among such cards.
 * @param {string} text
 */
export function noteCard(text) {
    return h("p.empty", {"data-key": "\nNote"}, text);
}
