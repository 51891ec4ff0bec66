/* Seeded random numbers that are the same on every machine. C leaves the order of a call's arguments open, so
 * draw at most once in each. */
#pragma once

#include "base/memory.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

#define RANDOM_PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

static inline uint32_t random_next(struct random *random)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state ^ random->state >> 22) >> (22 + (random->state >> 61)));
}

static inline uint32_t random_below(struct random *random, size_t bound)
{
    assert(bound > 0);
    return (uint32_t)(random_next(random) % bound);
}

static inline bool random_chance(struct random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

/* From -1 to 1. */
static inline double random_signed(struct random *random)
{
    return random_next(random) / (UINT32_MAX / 2.0) - 1;
}
