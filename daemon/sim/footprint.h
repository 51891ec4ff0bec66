/* How much memory a world's state takes, by a count that is kept up as it changes. It stands in for the
 * allocator's own figure, which can't tell one world from another. Events are counted by their log. */
#pragma once

#include "sim/update.h"

uint64_t footprint_of_world(const struct world *world);

/* About how much an update would add. What it removes is not set against that. */
uint64_t footprint_growth(const struct world *world, const struct update *update);

/* Whoever makes one of these grow or shrink adds the difference to the world's `counted_bytes`. */
uint64_t footprint_of_actor(const struct actor *actor);
uint64_t footprint_of_pairs(const struct pairs *pairs);
uint64_t footprint_of_boxes(uint32_t count);

/* An opponent is also an entry in the other's `attackers`. */
static inline uint64_t footprint_of_opponents(const struct mind *mind)
{
    return mind->opponents.capacity * (sizeof(struct opponent) + sizeof(struct actor *));
}

static inline uint64_t footprint_of_sights(const struct mind *mind)
{
    return mind->sights.capacity * sizeof(struct sight_report);
}

static inline uint64_t footprint_of_acquaintances(const struct mind *mind)
{
    return ((uint64_t)mind->aware_of.capacity + mind->greeted.capacity) * sizeof(struct actor_ref);
}
