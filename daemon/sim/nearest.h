/* Finding the few nearest actors that pass a test, which is put only to those near enough to matter. */
#pragma once

#include "sim/space.h"

#define MAX_NEAREST 32

typedef bool actor_test(const struct actor *actor, const void *context);

struct nearest {
    uint32_t limit;
    actor_test *passes;
    const void *context;

    /* The results, nearest first and then by id. */
    uint32_t count;
    struct actor *actors[MAX_NEAREST];
    double spans[MAX_NEAREST];
};

/* It leaves the arrays alone, as most searches fill little of them. */
static inline void nearest_init(struct nearest *nearest, uint32_t limit, actor_test *passes,
                                const void *context)
{
    nearest->limit = limit;
    nearest->passes = passes;
    nearest->context = context;
    nearest->count = 0;
}

/* Takes the actor in if it is among the nearest so far, and passes. */
void nearest_offer(struct nearest *nearest, struct actor *actor, double span);

/* Offers those with one of `tags` within `radius` of `centre`, in game units, and perhaps one just beyond. */
void nearest_search(struct nearest *nearest, const struct actor *centre, double radius, uint64_t tags);

/* The same for the one nearest. Returns NULL if there is none. */
struct actor *nearest_one(const struct actor *centre, double radius, uint64_t tags, actor_test *passes,
                          const void *context);
