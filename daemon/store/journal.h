/* The journal's records. Each holds the values that one slot's actor has ended up with, never the request
 * that led to them, so recovery decides nothing again and replaying a record twice does no harm.
 *
 *   record = slot, changes, [id, serial], each changed field in table order, [written_ms], [mind]
 *
 * `changes` is the actor's `unsaved` set (see sim/world.h), turned left by three bits so that the common sets
 * take one byte. A set of 0 means that the slot is now empty. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "sim/world.h"

/* `actor` is NULL for a slot that has been emptied. `scratch` is overwritten. */
void journal_write(struct buffer *entry, uint32_t slot, const struct actor *actor, struct buffer *scratch);

struct journal_record {
    uint32_t slot;
    uint64_t changes;
    struct wire_reader mind; /* still to be read, if it is among the changes */
};

/* Applies the entry's next record, but for the mind, to a world that is being loaded. */
bool journal_replay(struct wire_reader *entry, struct world *world, struct journal_record *record,
                    struct arena *scratch, struct error *error);
