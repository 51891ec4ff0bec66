/* Many small allocations that end together. All zeroes is an empty arena. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    size_t size; /* of all its blocks */
};

/* Returns zeroed memory for `count` items. */
void *arena_allocate(struct arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Returns uninitialised memory, or NULL when there is none. For libraries, which must not be unwound. */
void *arena_try_allocate(struct arena *arena, size_t size);

/* Copies `length` bytes and adds a NUL. */
char *arena_copy(struct arena *arena, const void *bytes, size_t length) __attribute__((returns_nonnull));
char *arena_text(struct arena *arena, const char *text) __attribute__((returns_nonnull));

void arena_free(struct arena *arena);
