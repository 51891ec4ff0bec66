/** The tabs of the right-hand panel. */
import {byId} from "../base/dom.js";
import {update} from "../base/state.js";
import {unfold} from "./folds.js";

export const tabs = [...byId("tabs").querySelectorAll("button")];

/** @param {HTMLElement} chosen */
function show(chosen) {
    for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        tab.tabIndex = tab === chosen ? 0 : -1;
        byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
    }
    unfold("details");
    chosen.focus();
    update({tabId: chosen.id});
}

tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => show(tab));
    tab.addEventListener("keydown", (event) => {
        const step = {ArrowLeft: tabs.length - 1, ArrowRight: 1}[event.key];
        if (step === undefined || event.shiftKey) return;
        event.preventDefault();
        show(tabs[(index + step) % tabs.length]);
    });
});
