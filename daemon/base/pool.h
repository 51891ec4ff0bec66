/* A pool of small growable arrays. Those of one size share pages, so each costs no more than its size, and a
 * page is freed with the last array in it. */
#pragma once

#include "base/link.h"

#include <stdint.h>

/* An array, which is NULL while it is empty. `next` and `kind` are for its owner to use. */
struct block {
    struct block *next;
    uint32_t count;
    uint8_t kind;
    uint8_t size_class, place;
    _Alignas(8) unsigned char items[];
};

enum { POOL_SHARED_CLASSES = 9 };

/* All zeroes is an empty pool. It is empty again once every block has been released. */
struct pool {
    struct link *open_pages[POOL_SHARED_CLASSES]; /* those with room, by the size of their blocks */
    uint64_t bytes;                               /* of the blocks in use */
};

/* Makes room for an item at `index`, and returns it zeroed. The block may move. */
void *pool_insert(struct pool *pool, struct block **block, uint32_t index, size_t item_size);

/* Frees a block, and puts its `next` in its place. */
void pool_release(struct pool *pool, struct block **block);

/* The items after it move up. Removing the last one left releases the block. */
void pool_remove(struct pool *pool, struct block **block, uint32_t index, size_t item_size);

/* What a block takes; and what a new one with that many bytes of items would. */
size_t pool_size_of(const struct block *block);
size_t pool_block_size(size_t item_bytes);
