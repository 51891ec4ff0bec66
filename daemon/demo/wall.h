/* The one obstacle, between the town and the wolves. npcd is told of it for sight, but paths are the game's.
 */
#pragma once

#include "base/vec3.h"

extern const struct vec3 wall_min, wall_max;

/* Where to head next on the shortest way to `goal`: the goal, a corner, or `from` if there is no way. */
struct vec3 wall_steer(struct vec3 from, struct vec3 goal);
