/* Listing a world's actors, a page at a time. */
#pragma once

#include "sim/world.h"

struct listing {
    const char *after;
    uint32_t limit;
    const struct box *box; /* or NULL */
    struct texts spaces;   /* sorted; none stands for all */
    bool (*wanted)(const struct actor *actor, const void *context);
    const void *context;
};

/* The first `limit` such actors by id, in the world's `found`. */
const actor_list *listing_page(struct world *world, const struct listing *listing);
