/* Actors as formats 1 to 6 of the database have them. A migration leaves them as they are, and the first
 * checkpoint writes them anew. Those formats don't say which values the game gave, so any that is not the
 * default becomes the actor's own. A fault fails the reader. */
#pragma once

#include "sim/world.h"
#include "store/columns.h"

/* The fields that they have. */
#define OLD_FIELD_COUNT ACTOR_TEMPLATE

/* The row has id, serial, written_ms, mind, and a column for each of those fields. */
bool old_formats_read_row(struct row *row, struct world *world, uint32_t slot, struct arena *scratch);

/* A record of the journal, after its slot:
 *
 *   changes, [id, serial], each changed field in table order, [written_ms], [mind]
 *
 * `changes` has the bits 1 for written_ms, 2 for the mind, 4 for a new actor, and 8 on for the fields. With
 * none, the slot is now vacant. */
void old_formats_read_record(struct wire_reader *in, struct world *world, uint32_t slot,
                             struct arena *scratch);
