/* Actors coming into a world and leaving it, with every index kept in step. */
#pragma once

#include "sim/world.h"

enum removal { REMOVAL_DELETED, REMOVAL_EXPIRED };

/* `fields` gives at least the kind and the position. */
struct actor *roster_create(struct world *world, const char *id, const struct patch *fields);

/* The actor stays readable, with `filing.removed` set, until the instant ends. */
void roster_remove(struct world *world, struct actor *actor, enum removal removal);

/* The first `limit` actors by id that come after `after` and pass `wanted`, in the world's `found`. */
const actor_list *roster_page(struct world *world, const char *after, uint32_t limit,
                              bool (*wanted)(const struct actor *actor, const void *context),
                              const void *context);

/* Loading a world goes in two stages. First its slots are filled with bare actors, whose fields and minds the
 * loader sets directly; filling a slot again, or with a NULL id, destroys what was there. Then the indexes
 * are built, which fails if the actors contradict each other. */
struct actor *roster_fill_slot(struct world *world, uint32_t slot, const char *id);
bool roster_build_indexes(struct world *world);

/* Frees an actor that no index refers to, or whose world is being destroyed. */
void roster_destroy_actor(struct world *world, struct actor *actor);
