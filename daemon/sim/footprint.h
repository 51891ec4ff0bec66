/* How much memory a world's state takes. It stands in for the allocator's own figure, which can't tell one
 * world from another. Actors' overrides and memories, of whatever kind, are counted by the world's pool, and
 * events by their log. */
#pragma once

#include "sim/update.h"

uint64_t footprint_of_world(const struct world *world);

/* About how much an update would add. What it removes is not set against that, and its door sets
 * are left to door_sets_foresee(). `exempt` is set to the
 * part of it that no limit may refuse. */
uint64_t footprint_growth(const struct world *world, const struct update *update, uint64_t *exempt);
