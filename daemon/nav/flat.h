/* The ground of a space with doors and no level: a navmesh of rectangles, which are small among the doors and
 * reach without end beyond them. */
#pragma once

#include "nav/door_area.h"

/* A grid that is centred among the doors, where floats are finest. */
struct grid flat_grid(struct frame frame, const struct door *doors, uint32_t count);

/* Fills an empty navmesh that has its grid. Returns the extent that holds the doors with room to walk round.
 */
struct extent flat_build(struct navmesh *navmesh, const struct door_area *areas, uint32_t count);
