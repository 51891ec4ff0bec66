/* A *door set* is a level, or the flat, with doors of certain shapes in a certain order. The ground of each
 * takes a copy of the level's polygons, which the spaces that have it share. Ground is made only when it is
 * needed, when nothing can be refused any more, so a world is charged for its door sets from the start. The
 * charge follows from the spaces as they are, and not from how they came to be so. */
#pragma once

#include "nav/ground_cost.h"
#include "sim/update.h"

/* For a refusal for want of memory. */
#define DOOR_SETS_ADVICE                                                                                     \
    "each distinct set of doors takes a copy of its level's polygons, so give spaces the same doors, or "    \
    "use smaller levels"

struct door_set {
    const char *key; /* spells out the level and the shapes */
    uint32_t space_count;
    struct ground_cost cost;
};

/* Brings the world's `terrain_bytes` up to date with the space's level and its list of doors. */
void door_sets_recount(struct world *world, struct space *space);

/* Fails if the space's doors are over the limits of layout_survey.h. */
bool door_sets_check_space(const struct space *space, struct error *error);

/* What an update would do to the charge, in bytes. */
struct door_growth {
    uint64_t added, freed;
};

/* For an update that has passed update_check(). Fails if it would put a space's doors over the limits. It
 * may stop short once the charge is sure to rise by more than `most` bytes. */
bool door_sets_foresee(const struct world *world, const struct update *update, uint64_t most,
                       struct door_growth *growth, struct error *error);
