/* An actor's memory as bytes, by the descriptions of its kinds.
 *
 *   section = version, count, then each member of each record
 *
 * In storage, other actors are named by their slots: a pointer as its slot plus one, and a reference as its
 * slot and stamp. In a *portable* mind they are named by their ids, so that it can be taken to another world.
 * That never leaves the process, so it has tags in place of versions. */
#pragma once

#include "sim/mind.h"

void mind_write(struct buffer *out, const struct actor *actor, enum memory_tag tag);

/* Replaces what the actor has of that kind, in a world that is being loaded. The slots that it names need not
 * be filled yet, so mind_check() must follow. A fault fails the reader. */
void mind_read(struct wire_reader *in, struct world *world, struct actor *actor, enum memory_tag tag);

/* The same for the records alone, which have that many members. */
void mind_read_records(struct wire_reader *in, struct world *world, struct actor *actor, enum memory_tag tag,
                       unsigned version, uint32_t count);

void mind_write_portable(struct buffer *out, const struct world *world, const struct actor *actor);

/* For a new actor, once all those have come that will. Fails if it names one that has not, unless
 * `is_partial`: that is then forgotten. */
bool mind_read_portable(struct wire_reader in, struct world *world, struct actor *actor, bool is_partial,
                        struct error *error);
