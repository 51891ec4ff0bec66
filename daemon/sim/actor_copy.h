/* All there is to one actor, in a form that names others by id and so can be taken to another world. A world
 * that is restored from copies carries on exactly as the one that they were taken from. They may name each
 * other in any order, so their memories are read once all have come. */
#pragma once

#include "sim/update.h"

/* It owns nothing. */
struct actor_copy {
    struct actor_entry entry;
    struct wire_reader memory; /* a portable mind: see mind_record.h */
};

/* All that the copy points to is in the arena, so it outlasts any change to the world. */
struct actor_copy actor_copy_of(const struct world *world, const struct actor *actor, struct buffer *scratch,
                                struct arena *arena);

/* The update that gives a new world this one's fields and those of its settings, in the arena likewise. */
struct update settings_copy_of(const struct world *world, struct field_mask settings, struct arena *arena);

/* Puts copies into a world. All zeroes but for the first two members is ready for use. */
struct copy_loader {
    struct world *world;
    bool is_partial; /* memories of actors that never come are dropped, rather than refused */

    struct buffer memories;
};

/* The world must have the actor's template, and no actor of its id. */
struct actor *copy_loader_add(struct copy_loader *loader, const struct actor_copy *copy);

/* After the last actor. Fails if the copies contradict each other, and the world is then of no use. */
bool copy_loader_finish(struct copy_loader *loader, struct error *error);

void copy_loader_free(struct copy_loader *loader);
