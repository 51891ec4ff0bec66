/** The choice of floor, where a level has several. It follows the selected actor up and down. */
import {byId, h, onAction, render} from "../base/dom.js";
import {on, state, view} from "../base/state.js";
import {floorOf, level, showFloor} from "./level.js";

const picker = h("div", {id: "floors", role: "group", "aria-label": "Floor on show"});

/** @param {number} floor */
function nameOf(floor) {
    if (floor === 0) return "Ground";
    return floor > 0 ? `Floor ${floor}` : `Cellar ${-floor}`;
}

/** @param {number} floor */
function choice(floor) {
    const pressed = String(floor === level.floor);
    return h(
        "button",
        {type: "button", "data-key": floor, "data-floor": floor, "aria-pressed": pressed},
        nameOf(floor),
    );
}

byId("zoom").after(picker);
onAction(picker, "floor", (floor) => showFloor(Number(floor)));
view(["navmesh"], () => {
    picker.hidden = level.floors.length < 2;
    render(picker, level.floors.toReversed().map(choice));
});

/** Who was last followed, and to where, so that the user may look at another floor until that changes. */
let followed = "";

on(["selected", "navmesh"], () => {
    const {selected, spaceId} = state;
    const floor =
        level.floors.length > 1 && selected?.space === spaceId ? floorOf(selected.position) : undefined;
    const place = `${floor} ${selected?.id}`;
    if (place === followed) return;
    followed = place;
    if (floor !== undefined) showFloor(floor);
});
