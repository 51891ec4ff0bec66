/**
 * The inspector. Each module wires up its own part of index.html as it loads. They meet in base/state.js:
 * polls put in what the daemon says, and views draw it.
 */
import "./draft/bar.js";
import "./draft/download.js";
import "./edit/behaviours.js";
import "./edit/forms.js";
import "./edit/relations.js";
import "./edit/routine.js";
import "./edit/templates.js";
import "./frame/address.js";
import "./frame/keys.js";
import "./frame/notice.js";
import "./frame/past.js";
import "./frame/roster.js";
import "./frame/status.js";
import "./frame/tabs.js";
import "./frame/timeline.js";
import "./frame/toolbar.js";
import "./levels/levels.js";
import "./map/flip.js";
import "./map/key.js";
import "./map/level.js";
import "./map/map.js";
import "./map/pointer.js";
import "./play/play.js";
import "./why/details.js";
