/* A world's levels, by name. Spaces share them. */
#pragma once

#include "sim/limits.h"
#include "sim/world.h"

/* Returns NULL if there is no such level. */
static inline struct named_level *levels_find(const struct world *world, const char *id)
{
    return map_find(&world->levels, id);
}

/* Finds the name or makes it. A new one has no level until levels_put(), and only an import leaves it so for
 * a while. */
struct named_level *levels_obtain(struct world *world, const char *id);

/* Holds the level, in place of any that had the name. The spaces that use it are left to the caller. */
void levels_put(struct world *world, const char *id, struct level *level);

/* No space may be using it. */
void levels_remove(struct world *world, struct named_level *named);

/* Whether the world may have one more. */
bool levels_check_room(const struct world *world, const struct limits *limits, struct error *error);

/* Fails unless the level was baked for the world's axes and units. */
bool levels_check_frame(const struct world *world, const struct level *level, struct error *error);
