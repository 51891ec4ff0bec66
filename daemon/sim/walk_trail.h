/* A chase that goes on into another space. Opponents are always in one space, so the walker searches for its
 * target until it is through the link, and takes it on again there. */
#pragma once

#include "sim/world.h"

/* For an actor that has just changed space: has those walkers that were after it follow, if links lead there.
 */
void trail_note_departure(struct world *world, const struct actor *actor);

/* The one whom the NPC is following into another space, or NULL. */
struct actor *trail_target(const struct world *world, const struct actor *npc);

/* For an NPC with a trail, when it or its target has changed space. */
void trail_go_on(struct world *world, struct actor *npc);
