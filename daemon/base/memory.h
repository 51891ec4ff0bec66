/* Allocation that either succeeds or unwinds.
 *
 * When memory runs out, control leaves through the innermost memory_attempt(), so the code in between checks
 * nothing. In return, that code hands each block to its owner before it allocates the next, and every
 * _destroy copes with a half-built object. Outside any attempt, running out ends the process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN() and MAX(): unlike fmin() and fmax(), one instruction each */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* Returns a zeroed block, to be given to free(). */
void *memory_allocate(size_t size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));

/* Resizes an array to hold `wanted` items and some to spare. */
void *memory_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

/* Runs work(context). Returns false if it was cut short for want of memory. */
bool memory_attempt(void (*work)(void *context), void *context);

/* Reports that an allocation made by other means has failed. */
_Noreturn void memory_exhausted(void);

/* Hints that these bytes will soon be used. */
static inline void memory_prefetch(const void *start, size_t size)
{
    enum { CACHE_LINE = 64 };

#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + size - 1);
    /* Without this, GCC takes a function that only prefetches to do nothing, and drops its calls. */
    __asm__ volatile("");
}
