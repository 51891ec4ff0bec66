/** The panel of the selected actor: who it is, what it would decide, and why. */
import {byId, h, onAction, render, setText} from "../base/dom.js";
import {on, state, view} from "../base/state.js";
import {emptyNote} from "../base/widgets.js";
import {proposeAll} from "../draft/draft.js";
import {askBox} from "./ask.js";
import {circumstances} from "./circumstances.js";
import {explanationCards, forgetFolds} from "./explanation.js";
import {fold} from "./open_rows.js";
import {reveal} from "./selection.js";
import {dropSelection, renderSteadily, startAfresh, whenFree} from "./steady.js";
import {subject} from "./subject.js";
import {asDrafted} from "./vitals.js";
import {watcherCards} from "./watchers.js";

const head = byId("subject");
const pane = byId("pane-why");
const findings = h("div", {id: "findings", tabindex: -1});
pane.replaceChildren(askBox, findings);

const whenHeadIsFree = whenFree(head, () => redraw());
const whenFindingsAreFree = whenFree(findings, () => redraw());

function cards() {
    const {explanation, watch, selected, world, previewError} = state;
    const found = explanation ?? watch;
    if (!world || !selected || !found) return [];
    return [
        circumstances(previewError ? selected : asDrafted(selected), explanation, found.time),
        ...(explanation ? explanationCards(explanation, findings.matches(":hover")) : []),
        ...(watch ? watcherCards(watch) : []),
    ];
}

const redraw = view(
    ["selectedId", "selected", "explanation", "watch", "selectionError", "worldIsMissing", "link", "at"],
    () => {
        const {explanation, watch, selected, selectedId, selectionError, world} = state;
        head.toggleAttribute("data-has-actor", Boolean(selectedId && world));
        whenHeadIsFree(() => render(head, subject()));
        const isPlayer = !explanation && (watch !== null || selected?.kind === "player");
        askBox.hidden = !world || !selected || isPlayer;
        if (!explanation && !watch) startAfresh(findings);
        whenFindingsAreFree(() => renderSteadily(pane, findings, cards()));
        const lack = selectionError ? "Its stats can't be read." : "Select an actor to edit its stats.";
        render(byId("stats-note"), [!selected && emptyNote(lack)]);
        setText(byId("tab-why"), isPlayer ? "Watchers" : "Why");
    },
);

// Selected text holds the panel still, but not against what the user has asked for.
on(["selectedId", "targetId", "identity", "draft", "at"], () => [head, findings].forEach(dropSelection));
on(["selectedId", "targetId", "identity"], () => {
    forgetFolds();
    startAfresh(findings);
    redraw();
});

onAction(findings, "actor", reveal);
onAction(findings, "remedy", (remedy) => proposeAll(JSON.parse(remedy)));
onAction(findings, "fold", (wish) => {
    fold(wish);
    dropSelection(findings);
    redraw();
});
