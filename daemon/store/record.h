/* The stored form of an actor or a template. The journal has a record of what has changed, and a checkpoint
 * one of the whole. A record holds the values that resulted, never the request that led to them, so recovery
 * decides nothing again, and reading one twice does no harm.
 *
 * It is a run of tagged items, which ends with 0. A tag is a whole: four times a number, plus one of
 *
 *   0  the number is 1, and the actor is new: its id and its serial follow; or 2, and the slot is now vacant
 *   1  the value of the field with that index follows
 *   2  the actor has no value of its own for that field
 *   3  all that it has of that kind of memory follows (see sim/mind_record.h)
 */
#pragma once

#include "sim/world.h"

/* `actor` is NULL for a slot that has been vacated. A NULL `unsaved` stands for all of it. */
void record_write_actor(struct buffer *out, const struct actor *actor, const struct unsaved_actor *unsaved);

/* Applies a record to a slot of a world that is being loaded. Returns what it has changed, as for a new actor
 * if the slot is vacated. A fault fails the reader. */
struct unsaved_actor record_read_actor(struct wire_reader *in, struct world *world, uint32_t slot,
                                       struct arena *scratch);

void record_write_template(struct buffer *out, const struct actor_template *base);
void record_read_template(struct wire_reader *in, struct world *world, const char *id, struct arena *scratch);

/* A behaviour's record is the count of its fields, and then each. */
void record_write_behaviour(struct buffer *out, const struct behaviour *behaviour);
void record_read_behaviour(struct wire_reader *in, struct world *world, const char *id,
                           struct arena *scratch);
