/* A world's spaces, and its actors' coming into them and leaving them. */
#pragma once

#include "sim/world.h"

/* Returns NULL if there is no such space. */
static inline struct space *space_find(const struct world *world, const char *id)
{
    return map_find(&world->spaces, id);
}

/* Finds the space or makes it. */
struct space *space_obtain(struct world *world, const char *id);

void space_set_boxes(struct world *world, struct space *space, const struct box *boxes, uint32_t count);

/* Files an actor under its `space`. */
void space_enter(struct actor *actor);

/* Takes it out of the one that it is filed under, which may then be freed. */
void space_leave(struct world *world, struct space *space, struct actor *actor);
