/* Actors coming into a world and leaving it, with every index kept in step. */
#pragma once

#include "sim/update.h"

enum removal { REMOVAL_DELETED, REMOVAL_EXPIRED };

/* The entry is one that entry_creates(). */
struct actor *roster_create(struct world *world, const struct actor_entry *entry);

/* The actor stays readable, with `is_removed` set, until the instant ends and roster_free() is called. */
void roster_remove(struct world *world, struct actor *actor, enum removal removal);
void roster_free(struct world *world, struct actor *actor);

/* For a mind that has been read in, once every actor has come: checks it, and brings the indexes up to it. */
bool roster_accept_mind(struct world *world, struct actor *actor, struct error *error);

/* Loading a world goes in two stages. First its slots are filled with bare actors, whose fields and minds the
 * loader sets; filling a slot again, or with a NULL id, destroys what was there. Then the indexes are built,
 * which fails if the actors contradict each other. */
struct actor *roster_fill_slot(struct world *world, uint32_t slot, const char *id);
bool roster_build_indexes(struct world *world);
