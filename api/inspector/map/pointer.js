/**
 * The mouse and touch on the map. A click selects. A drag moves an actor in the draft and leaves the
 * selection alone, so that a player can be dragged past the NPC that is being explained.
 */
/** @import {ListedActor, Vector} from "../base/types.js" */
import {byId} from "../base/dom.js";
import {select, state, update} from "../base/state.js";
import {positionOf, proposeMove} from "../draft/draft.js";
import {camera, pan, zoom} from "./camera.js";
import {actorAt} from "./marks.js";
import {fitSpace} from "./scene.js";
import {isPicking, offerClick} from "./tools.js";

const CLICK_PIXELS = 4;
const PIXELS_PER_WHEEL_LINE = 30;

const canvas = byId("map", HTMLCanvasElement);

/**
 * @type {{pointerId: number, x: number, y: number, isDrag: boolean, actor?: ListedActor,
 *     from?: Vector} | null}
 */
let press = null;

canvas.addEventListener("pointerdown", (event) => {
    if (press || event.button > 1) return;
    const actor = event.button === 0 && !isPicking() ? actorAt(event.offsetX, event.offsetY) : undefined;
    press = {
        pointerId: event.pointerId,
        x: event.clientX,
        y: event.clientY,
        isDrag: false,
        actor,
        from: actor && positionOf(actor),
    };
    canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
    if (!press) {
        update({hoveredId: actorAt(event.offsetX, event.offsetY)?.id ?? ""});
        canvas.style.cursor = state.hoveredId && !isPicking() ? "pointer" : "";
        return;
    }
    if (event.pointerId !== press.pointerId) return;
    const [right, down] = [event.clientX - press.x, event.clientY - press.y];
    press.isDrag ||= Math.hypot(right, down) > CLICK_PIXELS;
    if (!press.isDrag) return;
    canvas.style.cursor = "grabbing";
    if (press.actor && press.from) {
        if (!state.selectedId) select(press.actor.id);
        proposeMove(press.actor.id, press.from, right / camera.scale, -down / camera.scale);
    } else {
        pan(-right, -down);
        Object.assign(press, {x: event.clientX, y: event.clientY});
    }
});

canvas.addEventListener("pointerup", (event) => {
    if (press?.pointerId !== event.pointerId || press.isDrag || event.button !== 0) return;
    if (!offerClick(event.offsetX, event.offsetY, press.actor)) select(press.actor?.id ?? "");
});

canvas.addEventListener("lostpointercapture", () => {
    press = null;
    canvas.style.cursor = "";
});

canvas.addEventListener("pointerleave", () => update({hoveredId: ""}));

canvas.addEventListener(
    "wheel",
    (event) => {
        event.preventDefault();
        if (press?.actor) return;
        const pixels =
            event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
        // A touchpad's pinch comes as small turns of the wheel, with Ctrl.
        zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    },
    {passive: false},
);

byId("zoom-in").addEventListener("click", () => zoom(1.5));
byId("zoom-out").addEventListener("click", () => zoom(1 / 1.5));
byId("fit").addEventListener("click", fitSpace);
