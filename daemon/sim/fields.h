/* Reading and writing any field of an actor by its index. What follows from a write is left to change.h. */
#pragma once

#include "rules/vars.h"
#include "sim/update.h"

/* Its own value, else its template's, else the default. */
union value actor_get(const struct actor *actor, unsigned index);

/* The same as people are shown it, which for `vars` is its own and its template's as one, in `room`. */
union value actor_get_shown(const struct actor *actor, unsigned index, struct merged_vars *room);

/* False for a field that it takes from its template or the defaults. */
bool actor_owns(const struct actor *actor, unsigned index);

/* Gives it a value of its own, and takes one away. They note nothing as unsaved, and keep up no index. A
 * template that does not exist leaves its `base` NULL. */
void actor_put(struct world *world, struct actor *actor, unsigned index, union value value);
void actor_drop(struct world *world, struct actor *actor, unsigned index);

/* Works out what the record keeps of its stats. */
void actor_derive(struct actor *actor, const struct settings *settings);

/* Writes an entry's fields, to an actor that may be blank. Returns those whose values have changed. */
struct field_mask actor_write(struct world *world, struct actor *actor, const struct actor_entry *entry);

/* Its values for those fields, copied into the arena. */
struct patch actor_patch(const struct actor *actor, struct field_mask fields, struct arena *arena);

/* The entry that would create its like. All of it is in the arena. */
struct actor_entry actor_to_entry(const struct world *world, const struct actor *actor, struct arena *arena);
