/* Timed effects, as they begin and end. Each is a change to a stat, to be followed by change_settle(). */
#pragma once

#include "sim/world.h"

/* The actor has fewer than MAX_EFFECTS. `source` may be NULL. */
void effects_begin(struct world *world, struct actor *actor, enum actor_field field, double amount,
                   int64_t duration_ms, const struct actor *source);

/* Ends those whose time has come, in the order in which they began. Returns whether there were any. */
bool effects_end(struct world *world, struct actor *actor);
