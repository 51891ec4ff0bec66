/** Redraws what changes several times a second, without disturbing whoever is reading or using it. */
/** @import {Child} from "../base/dom.js" */
import {render} from "../base/dom.js";

/** An open card keeps its height through a loss of so many pixels, as when its text wraps anew. */
const MOST_SLACK = 64;

/** A distance counts as changed, for the order of a list, when it has by this share. */
const NOTABLE_CHANGE = 0.25;

/**
 * Returns a function that draws, unless a click is half made in the region or text there is selected. Then
 * it waits, and calls `redraw` when that is over.
 * @param {HTMLElement} region
 * @param {() => void} redraw
 */
export function whenFree(region, redraw) {
    let isPressed = false;
    const release = () => {
        if (isPressed) setTimeout(redraw); // After the click.
        isPressed = false;
    };
    region.addEventListener("pointerdown", ({button}) => {
        isPressed = button === 0;
    });
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release);
    document.addEventListener("selectionchange", () => {
        if (hasSelection(region) !== region.hasAttribute("data-held")) redraw();
    });
    return (/** @type {() => void} */ draw) => {
        if (!isPressed && !region.toggleAttribute("data-held", hasSelection(region))) draw();
    };
}

/** @param {HTMLElement} region */
function hasSelection(region) {
    const selection = getSelection();
    return selection?.isCollapsed === false && region.contains(selection.anchorNode);
}

/** @param {HTMLElement} region */
export function dropSelection(region) {
    if (hasSelection(region)) getSelection()?.removeAllRanges();
}

/** @param {HTMLElement} list */
function cardsOf(list) {
    return /** @type {HTMLElement[]} */ ([...list.children]);
}

/** @param {HTMLElement} element */
function isInUse(element) {
    return element.matches(":hover, :focus-within");
}

/**
 * The cards in the order that they have on the page, with each new one after the card that it would follow.
 * One that is no longer wanted stays, marked as stale, for as long as it is in use.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} wanted
 */
function inPresentOrder(list, wanted) {
    const cards = cardsOf(list).flatMap((live) => {
        const card = wanted.find(({dataset}) => dataset.key === live.dataset.key);
        if (card || !isInUse(live)) return card ?? [];
        live.toggleAttribute("data-stale", true);
        return live;
    });
    wanted.forEach((card, index) => {
        if (!cards.includes(card)) cards.splice(cards.indexOf(wanted[index - 1]) + 1, 0, card);
    });
    return cards;
}

/**
 * What is under the pointer, or else has the focus, and then each element around that.
 * @param {HTMLElement} list
 */
function anchorsIn(list) {
    const hovered = list.querySelectorAll(":hover");
    return [...(hovered.length > 0 ? hovered : list.querySelectorAll(":focus-within"))]
        .reverse()
        .map((element) => ({element, top: element.getBoundingClientRect().top}));
}

/**
 * Scrolls, and pads the list at whichever end is too short for that.
 * @param {HTMLElement} scroller
 * @param {HTMLElement} list
 * @param {number} top may be below 0
 */
function scrollFreely(scroller, list, top) {
    const padding = parseFloat(list.style.paddingTop || "0");
    list.style.paddingTop = `${Math.max(0, padding - top)}px`;
    const wanted = Math.max(0, top - padding);
    list.style.minHeight = wanted > 0 ? `${wanted + scroller.clientHeight - list.offsetTop}px` : "";
    if (Math.abs(scroller.scrollTop - wanted) >= 0.5) scroller.scrollTop = wanted;
}

/**
 * Like `render`, for a list of cards that have a `data-key` and can take the focus. Whatever is under the
 * pointer or has the focus stays just where it is on the screen.
 * @param {HTMLElement} scroller the list's offset parent
 * @param {HTMLElement} list
 * @param {Child[]} children
 */
export function renderSteadily(scroller, list, children) {
    const wanted = children.filter((child) => child instanceof HTMLElement);
    const anchors = anchorsIn(list);
    const focusedCard = cardsOf(list).find((card) => card.matches(":focus-within"));
    const heights = new Map(cardsOf(list).map((card) => [card, card.offsetHeight]));
    const {scrollTop} = scroller;

    list.style.minHeight = `${list.offsetHeight}px`;
    render(list, anchors.length > 0 ? inPresentOrder(list, wanted) : wanted);
    if (focusedCard && !focusedCard.matches(":focus-within")) focusedCard.focus({preventScroll: true});
    const shrunk = [...heights].filter(([card, height]) => {
        const loss = height - card.offsetHeight;
        return loss > 0 && loss <= MOST_SLACK && !card.matches(".shut");
    });
    for (const [card, height] of shrunk) card.style.minHeight = `${height}px`;

    const anchor = anchors.find(({element}) => element.isConnected);
    if (anchor) {
        scrollFreely(scroller, list, scrollTop + anchor.element.getBoundingClientRect().top - anchor.top);
    } else {
        list.style.paddingTop = "";
        scrollFreely(scroller, list, Math.min(scrollTop, cardsOf(list).at(-1)?.offsetTop ?? 0));
    }
}

/** @type {Map<string, number>} the distance that each actor was last sorted by */
let sortedBy = new Map();

/**
 * Nearest first, but two who are about as near don't keep changing places.
 * @template {{id: string, distance: number}} T
 * @param {T[]} actors
 */
export function nearestFirst(actors) {
    sortedBy = new Map(
        actors.map(({id, distance}) => {
            const last = sortedBy.get(id) ?? distance;
            return [id, Math.abs(distance - last) > NOTABLE_CHANGE * last ? distance : last];
        }),
    );
    return actors.toSorted((a, b) => Number(sortedBy.get(a.id)) - Number(sortedBy.get(b.id)));
}

/**
 * Empties the list, for cards that have nothing to do with those before.
 * @param {HTMLElement} list
 */
export function startAfresh(list) {
    sortedBy.clear();
    if (list.matches(":focus-within")) list.focus({preventScroll: true});
    list.replaceChildren();
    list.style.cssText = "";
}
