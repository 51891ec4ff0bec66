/**
 * What the editors' panes share. A pane is drawn afresh from the draft whenever anything changes, and
 * `render` keeps its live elements. So an element has no listeners: `bound` ties it to what it does.
 */
/** @import {Child} from "../base/dom.js" */
/** @import {Topic} from "../base/state.js" */
import {byId, render} from "../base/dom.js";
import {announce, on, state, view} from "../base/state.js";
import {keyOf} from "../draft/draft.js";
import {partsOf} from "../draft/update.js";
import {reveal} from "../why/selection.js";

/**
 * `value` is what the element is to show. `edit` gets what has been typed, chosen or ticked. `act` is for a
 * click on a button, or Enter in a text. `leave` is for when the focus goes.
 * @typedef {{value?: string | boolean, edit?: (value: any) => void, act?: () => unknown,
 *     leave?: () => unknown}} Binding
 */

const NOTHING_OPEN = {template: "", behaviour: "", routineOf: ""};

/** The template and the behaviour that are being edited, and the template whose routine is. */
export const opened = {...NOTHING_OPEN};

/** @type {Map<string, Binding>} those of the pane that is being drawn */
let drawn = new Map();

/** @type {WeakMap<Element, string>} the binding whose value each element last showed */
const shownFor = new WeakMap();

/** @type {(() => void)[]} */
const redraws = [];

/** The `data-place` that is to get the focus once it has been drawn. */
let wantedPlace = "";

/**
 * The attributes that tie an element to a binding.
 * @param {string[]} path starts with the owner, and is unique in the pane
 * @param {Binding} binding
 */
export function bound(path, binding) {
    const id = JSON.stringify(path);
    drawn.set(id, binding);
    return {"data-bound": id, "data-key": JSON.stringify(path.slice(1))};
}

export function redrawPanes() {
    for (const redraw of redraws) redraw();
}

/**
 * @param {Partial<typeof opened>} changes
 * @param {string} [tab] to show, as in "routine"
 */
export function open(changes, tab) {
    Object.assign(opened, changes);
    if (tab) byId(`tab-${tab}`).click();
    redrawPanes();
    announce("camera"); // The map shows the routine that is open.
}

/**
 * Puts the focus on a place, once it has been drawn.
 * @param {string} place its `data-place`
 */
export function focusOn(place) {
    wantedPlace = place;
    redrawPanes();
}

/**
 * Shows the field in its editor, and puts the focus there.
 * @param {string} owner
 * @param {string} field
 */
export function leadTo(owner, field) {
    const {list, id} = partsOf(owner);
    if (list === "spaces") return;
    if (list === "actors") reveal(id);
    if (field === "routine") open({routineOf: list === "templates" ? id : ""}, "routine");
    else if (field === "relations" || field === "enemies") open({}, "relations");
    else if (list === "templates") open({template: id}, list);
    else if (list === "behaviours") open({behaviour: id}, list);
    else open({}, list === "actors" ? "stats" : "settings");
    const panel = byId(state.tabId.replace("tab", "pane"));
    for (const filter of panel.querySelectorAll("input")) if (filter.type === "search") filter.value = "";
    focusOn(keyOf(owner, field));
}

/** @param {HTMLElement} container */
function focusWantedPlace(container) {
    const place = container.querySelector(`[data-place="${CSS.escape(wantedPlace)}"]`);
    if (!place) return;
    wantedPlace = "";
    const control = ["[aria-invalid=true]", "input, select", "button"]
        .map((selector) => place.querySelector(selector))
        .find(Boolean);
    (control ?? place).scrollIntoView({block: "center"});
    if (control instanceof HTMLElement) control.focus();
}

/**
 * @param {HTMLInputElement} element
 * @param {string} id
 * @param {Binding["value"]} value
 */
function show(element, id, value) {
    const isBeingTyped = element.matches("input:focus") && shownFor.get(element) === id && value !== "";
    shownFor.set(element, id);
    if (typeof value === "boolean") element.checked = value;
    else if (value !== undefined && !isBeingTyped && element.value !== value) element.value = value;
}

/** @param {KeyboardEvent} event */
function isPlainEnter({key, ctrlKey, metaKey, isComposing}) {
    return key === "Enter" && !ctrlKey && !metaKey && !isComposing;
}

/**
 * Keeps a container drawn while its tab is on show.
 * @param {HTMLElement} container
 * @param {string} tab as in "routine"
 * @param {Topic[]} topics
 * @param {() => Child[]} draw
 * @param {HTMLInputElement} [filter] that `draw` goes by
 */
export function pane(container, tab, topics, draw, filter) {
    let bindings = /** @type {typeof drawn} */ (new Map());
    const drawNow = () => {
        if (state.tabId !== `tab-${tab}`) return;
        const hadFocus = container.contains(document.activeElement);
        bindings = drawn = new Map();
        render(container, state.world && state.schemas ? draw() : []);
        for (const element of container.querySelectorAll("[data-bound]")) {
            const id = element.getAttribute("data-bound") ?? "";
            show(/** @type {HTMLInputElement} */ (element), id, bindings.get(id)?.value);
        }
        if (hadFocus && !container.contains(document.activeElement)) container.focus({preventScroll: true});
        if (wantedPlace) focusWantedPlace(container);
    };
    const redraw = view(["draft", "schemas", "templates", "worldIsMissing", ...topics], drawNow);
    on(["tabId"], drawNow);
    redraws.push(redraw);
    container.tabIndex = -1;
    filter?.addEventListener("input", redraw);

    /**
     * @param {string} type
     * @param {string} selector
     * @param {(binding: Binding, element: HTMLInputElement) => unknown} handle
     * @param {(event: any) => boolean} [isWanted]
     */
    const listen = (type, selector, handle, isWanted = () => true) =>
        container.addEventListener(type, (event) => {
            const element = event.target instanceof Element ? event.target.closest(selector) : null;
            const binding = bindings.get(element?.getAttribute("data-bound") ?? "");
            if (!binding || !isWanted(event)) return;
            handle(binding, /** @type {HTMLInputElement} */ (element));
            // At once, so that the next key or click meets what is there now; but not while the focus moves.
            if (type === "focusout") redraw();
            else drawNow();
        });
    listen("input", "[type=text]", ({edit}, {value}) => edit?.(value));
    listen("change", "select", ({edit}, {value}) => edit?.(value));
    listen("change", "[type=checkbox]", ({edit}, {checked}) => edit?.(checked));
    listen("click", "button", ({act}) => act?.());
    listen("focusout", "[type=text]", ({leave}) => leave?.());
    listen("keydown", "[type=text]", ({act}) => act?.(), isPlainEnter);

    on(["identity", "worldId"], () => {
        container.replaceChildren();
        if (filter) filter.value = "";
        redraw();
    });
}

on(["identity", "worldId"], () => Object.assign(opened, NOTHING_OPEN));
addEventListener("pointerdown", () => (wantedPlace = ""));
