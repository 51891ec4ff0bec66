/* The town's level: houses inside a wall with a gate and a lookout's platform, and the wilds beyond. Lengths
 * are in the default units, 70 to the metre, with x east and y north. */
#pragma once

#include "nav/level.h"

#define METRE 70.0

/* A point on the ground, in metres. */
/* clang-format off */
#define AT(east, north) {.x = (east) * METRE, .y = (north) * METRE}
/* clang-format on */

/* A world keeps the level that it has under this id, so other scenery needs another. */
#define TOWN_LEVEL "town"

#define TOWN_SPACE "main"
#define TOWN_GATE "gate"

extern const struct box town_gate;

/* It blocks sight but not the way, so it is a box of the space and no part of the level. */
extern const struct box town_thicket;
#define THICKET_YAW 30

/* Returns the level with one reference, or NULL and an error. */
struct level *scenery_bake(struct error *error);
