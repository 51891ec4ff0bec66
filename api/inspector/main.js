/**
 * The inspector. Each module wires up its own part of index.html as it loads. They meet in state.js: the
 * polls (session, level, scene, selection, feed) put in what the daemon says, and the views draw it.
 */
import "./address.js";
import "./details.js";
import "./draft_bar.js";
import "./flip.js";
import "./forms.js";
import "./keys.js";
import "./level.js";
import "./levels.js";
import "./map.js";
import "./map_key.js";
import "./map_pointer.js";
import "./notice.js";
import "./past.js";
import "./play.js";
import "./roster.js";
import "./status.js";
import "./tabs.js";
import "./templates.js";
import "./timeline.js";
import "./toolbar.js";
import "./tuning.js";
