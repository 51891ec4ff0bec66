/** Which of the cards and rows of an explanation are open. */
import {h} from "../base/dom.js";

/** @type {Map<string, boolean>} by a candidate's id, or by that and an action */
export const folds = new Map();

/**
 * @param {string} key
 * @param {boolean} isOpen
 * @param {string} label
 */
export function foldButton(key, isOpen, label) {
    return h(
        "button.icon.fold",
        {
            type: "button",
            "data-key": "fold",
            "data-fold": JSON.stringify([key, !isOpen]),
            "aria-expanded": String(isOpen),
            "aria-label": label,
        },
        "›",
    );
}

/** @param {string} wish the `data-fold` of the button that has been clicked */
export function fold(wish) {
    const [key, isOpen] = JSON.parse(wish);
    folds.set(key, isOpen);
}
