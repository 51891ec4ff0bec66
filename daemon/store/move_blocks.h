/* Positions and facings, saved by blocks of slots.
 *
 * A game that moves most of its actors in each tick would fill the journal with values that the next tick
 * makes worthless. SQLite would allocate pages for them, copy those into the file and free them again. A
 * block is a row of a fixed size that is overwritten instead, which takes one page of the log and nothing
 * else.
 *
 * It has the values of all its slots, and the number of an entry of the journal, as which it is replayed. */
#pragma once

#include "sim/world.h"
#include "store/batch.h"
#include "store/columns.h"

/* So many vectors of doubles fit one of SQLite's pages. */
#define BLOCK_SLOTS 128

/* All zeroes is ready for use. */
struct move_blocks {
    LIST(uint8_t) counts;  /* of unsaved changes, for each field of each block; all 0 between saves */
    LIST(uint32_t) chosen; /* places among those */
    uint8_t least;         /* changes that are worth a block; 0 for the usual. Tests lower it. */
};

/* Adds to the batch the blocks that enough of the changes fall in, and takes those changes off the list. All
 * else that the world has unsaved must go into the same batch, under earlier entries. Returns whether it
 * added any. */
bool move_blocks_save(struct move_blocks *blocks, const struct world *world, struct unsaved_actor *changes,
                      uint32_t count, int64_t number, int64_t entry, struct batch *batch);

void move_blocks_free(struct move_blocks *blocks);

/* Applies a row's `key`, `is_double` and `vectors` to a world that is being loaded, and calls `note` for each
 * actor. Returns whether the row is sound. */
bool move_blocks_read(struct row *row, struct world *world, void (*note)(void *context, uint32_t slot),
                      void *context);
