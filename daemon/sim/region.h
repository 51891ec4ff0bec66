/* Listing the actors in a box, from the indexes of their spaces. */
#pragma once

#include "sim/world.h"

struct region {
    struct box box;
    struct texts spaces; /* sorted; none stands for all */
};

/* As roster_page(), of the actors in the region. */
const actor_list *region_page(struct world *world, const struct region *region, const char *after,
                              uint32_t limit, bool (*wanted)(const struct actor *actor, const void *context),
                              const void *context);
