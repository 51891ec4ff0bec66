/* Carrying out a walker's action: docs/walking.md.
 *
 * A walker is steered after each of its scans, at the end of its path, when the game or a door has upset its
 * plan, and on a beat while it has a moving target. Mostly its path still serves, and nothing changes. */
#pragma once

#include "sim/world.h"

/* `early` is a guess at the path that it will need (see walk_guess.h), or NULL. */
void steer(struct world *world, struct actor *npc, bool must_plan, const struct early_path *early);

/* Before its scan: has it forget that no path reached someone, where one now does. */
void steer_review_failures(struct world *world, struct actor *npc);
