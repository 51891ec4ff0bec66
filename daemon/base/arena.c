#include "base/arena.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ALIGNMENT sizeof(double)
#define SMALLEST_BLOCK (2 * KIB)
#define LARGEST_BLOCK (64 * KIB)

/* A fuzzer gives each allocation a block of its exact size, so that AddressSanitizer sees where it ends. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define SHARES_BLOCKS 0
#else
#define SHARES_BLOCKS 1
#endif

struct arena_block {
    struct arena_block *next;
    double bytes[];
};

void *arena_try_allocate(struct arena *arena, size_t size)
{
    if (SHARES_BLOCKS) size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (!SHARES_BLOCKS || size > arena->left) {
        size_t room = arena->size < LARGEST_BLOCK ? arena->size + SMALLEST_BLOCK : LARGEST_BLOCK;
        bool oversized = !SHARES_BLOCKS || size > room / 2;
        if (oversized) room = size;
        struct arena_block *block = malloc(sizeof *block + room);
        if (!block) return NULL;
        block->next = arena->blocks;
        arena->blocks = block;
        arena->size += room;
        if (oversized) return block->bytes;
        arena->next = (char *)block->bytes;
        arena->left = room;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_allocate(struct arena *arena, size_t count, size_t item_size)
{
    void *memory = count <= SIZE_MAX / 2 / item_size ? arena_try_allocate(arena, count * item_size) : NULL;
    if (!memory) memory_exhausted();
    return memset(memory, 0, count * item_size);
}

char *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    char *copy = arena_try_allocate(arena, length + 1);
    if (!copy) memory_exhausted();
    if (length) memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *arena_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
