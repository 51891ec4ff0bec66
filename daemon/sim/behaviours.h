/* A world's behaviours. Every list of an actor or a template names only those that exist. */
#pragma once

#include "sim/update.h"

/* Returns NULL if there is no such behaviour. */
static inline struct behaviour *behaviour_find(const struct world *world, const char *id)
{
    return map_find(&world->behaviours, id);
}

/* For a name in the list of an actor or a template. */
static inline const struct behaviour *behaviour_named(const struct world *world,
                                                      const struct behaviour_name *name)
{
    return map_find_present(&world->behaviours, name->id, name->hash);
}

/* Merges an entry into its behaviour, which is made if need be. */
void behaviour_write(struct world *world, const struct behaviour_entry *entry);

/* Removes those that exist, also from every list, and prompts the NPCs that are doing them. */
void behaviours_remove(struct world *world, struct texts ids);

/* Whether every name in an actor's or a template's list is of a behaviour. */
bool behaviours_exist(const struct world *world, const struct item_list *names);

/* The entry that would create its like. All of it is in the arena. */
struct behaviour_entry behaviour_to_entry(const struct behaviour *behaviour, struct arena *arena);
