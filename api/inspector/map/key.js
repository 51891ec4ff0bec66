/** What explains the map: the legend, the scale bar, the axes and the wind. */
import {byId, h, render, setText} from "../base/dom.js";
import {metres, number, words} from "../base/format.js";
import {colourOf, INK} from "../base/palette.js";
import {choicesOf} from "../base/schema.js";
import {state, view} from "../base/state.js";
import {glyph} from "../base/widgets.js";
import {camera, northAxis, roundLength, screenAngle} from "./camera.js";

view(["schemas"], () =>
    render(byId("legend"), [
        ...choicesOf("Kind").map((kind) =>
            h("li", {}, glyph(kind, kind === "player" ? INK.player : INK.label), kind),
        ),
        ...choicesOf("Action").map((action) => h("li", {}, glyph("action", colourOf(action)), words(action))),
    ]),
);

view(["camera", "world"], () => {
    byId("gauges").hidden = byId("zoom").hidden = !state.world;
    const length = roundLength(120);
    byId("scale-bar").style.width = `${Math.round(length * camera.scale)}px`;
    setText(byId("scale"), metres(length));
    setText(byId("axes"), `x → ${"xyz"[northAxis()]} ${camera.upward > 0 ? "↑" : "↓"}`);
});

view(["space", "world", "camera"], () => {
    const wind = state.space?.wind ?? [0, 0, 0];
    const speed = Math.hypot(...wind);
    const angle = screenAngle(wind);
    render(
        byId("wind"),
        speed === 0
            ? []
            : [
                  h("span.arrow", {"--angle": `${angle.toFixed(3)}rad`, "aria-hidden": "true"}, "→"),
                  `wind ${number(speed)}`,
              ],
    );
});
