/* A walker's path: setting it, announcing it, and keeping its stride and the index up with the clock.
 *
 * Its position is never written while it walks, but worked out from the path (see actor_position()). The
 * index has it where it was a moment ago, and a timer brings that up before it is further off than the
 * index's slack. */
#pragma once

#include "nav/ground.h"
#include "sim/world.h"

static inline double world_metres(const struct world *world, double metres)
{
    return metres * world->settings.units_per_metre;
}

/* The direction from one point to another as seen from above, of length 1; or `otherwise`, if there is none.
 */
struct vec3 walk_heading(const struct world *world, struct vec3 from, struct vec3 to, struct vec3 otherwise);

/* To a millimetre or finer, in decimals, so that a game is told in few digits exactly what npcd goes by. */
struct vec3 walk_round(const struct world *world, struct vec3 point);

/* Where the NPC will come to stand. */
struct vec3 walk_path_end(const struct actor *npc);

/* Each gives the NPC a new path, and emits it. The first takes 2 to MAX_PATH_POINTS rounded points, and does
 * nothing if they are just what is left of its path. */
void walk_path_start(struct world *world, struct actor *npc, const point_list *points, double speed);
void walk_path_stand(struct world *world, struct actor *npc, struct vec3 facing);

/* Leaves it with no path, at that position. `space` is the one in whose index it is. */
void walk_path_drop(struct world *world, struct actor *npc, struct space *space, struct vec3 position);

/* For a moving NPC whose timer has run out. Returns whether it has come to the end of its path. */
bool walk_path_advance(struct world *world, struct actor *npc);

/* For an NPC whose memory has been read in. */
void walk_path_resume(struct world *world, struct actor *npc);
