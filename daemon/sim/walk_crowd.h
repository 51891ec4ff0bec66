/* Finding room to stand. Walkers pass through each other, but none stops where another stands. */
#pragma once

#include "sim/walker.h"

/* Whether someone stands too near the walker. */
bool crowd_is_in_the_way(const struct walker *walker);

/* For a walker that has been stopped short and can't step aside: has another that it stands in do so. */
void crowd_ask_for_room(const struct walker *walker);

/* A free place at or near `wanted`, where nobody stands and nobody is heading. Returns false if it
 * finds none. It overwrites walker_points(). */
bool crowd_find_room(const struct walker *walker, const struct place *wanted, struct place *room);

/* The same on a ring round a target that is expected at `centre`, within `reach` of it and as near as may be
 * to the side on which `wanted` is. */
bool crowd_find_room_round(const struct walker *walker, const struct actor *target,
                           const struct place *centre, double reach, struct vec3 wanted, struct vec3 *room);
