/* A world's templates. What a change to one does to its actors is left to change.h. */
#pragma once

#include "sim/update.h"

/* Returns NULL if there is no such template. The id "" finds the defaults. */
static inline struct actor_template *template_find(const struct world *world, const char *id)
{
    return *id ? map_find(&world->templates, id) : (struct actor_template *)&world->defaults;
}

/* The kind that it gives, or -1. */
static inline int template_kind(const struct actor_template *base)
{
    return mask_has(base->given, ACTOR_KIND) ? base->cells[ACTOR_KIND].choice : -1;
}

/* Merges entries into their templates, which are made if need be. One that has actors is left with the fields
 * that have ended up different in its `changed`. */
void templates_write(struct world *world, const struct actor_entry *entries, uint32_t count)
    __attribute__((nonnull(1)));

/* It must have no actors. */
void template_remove(struct world *world, struct actor_template *base);

/* Adds an actor to the list of its `base`; and takes it off the list of one that was. */
void template_join(struct actor *actor);
void template_leave(struct actor_template *base, const struct actor *actor);
/* Puts its actors in the order of their ids. */
void template_sort(struct actor_template *base);

/* The entry that would create its like. All of it is in the arena. */
struct actor_entry template_to_entry(const struct actor_template *base, struct arena *arena);
