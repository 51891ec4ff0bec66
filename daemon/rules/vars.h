/* The game's own numbers on an actor. They merge by key, from entry to entry and from a template to its
 * actors. */
#pragma once

#include "rules/actor.h"

/* Only those that it has been given itself; NULL if there are none. */
static inline const struct pairs *actor_own_vars(const struct actor *actor)
{
    return mask_has(actor->own, ACTOR_VARS) ? actor_cell(actor, ACTOR_VARS)->pairs : NULL;
}

/* Its own, else its template's, else 0. */
double actor_var(const struct actor *actor, const char *key);

/* Room for two sets of vars as one. It borrows their keys. */
struct merged_vars {
    struct pairs pairs;
    struct pair items[2 * MAX_VARS];
};

/* Has those of `before`, in their order and with the values of `given`, and then the rest of `given`. Neither
 * has more than MAX_VARS, and `before` is a copy (see pairs.h) or NULL. */
const struct pairs *vars_merge(struct merged_vars *merged, const struct pairs *before,
                               const struct pairs *given);

/* All that apply to the actor. */
const struct pairs *vars_of(struct merged_vars *merged, const struct actor *actor);

/* How many bytes vars_merge() would add to a copy, which is 0 if `given` has no new key. */
size_t vars_growth(const struct pairs *before, const struct pairs *given);
