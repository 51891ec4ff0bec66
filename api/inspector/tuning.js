/** The editors that have no markup in index.html. They all write to the one draft: see draft.js. */
import "./draft_download.js";
import "./edit_behaviours.js";
import "./edit_relations.js";
import "./edit_routine.js";
