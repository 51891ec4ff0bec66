/* A set of a table's fields, by their indexes. No stored format depends on its width. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MASK_WORDS = 2, MAX_FIELDS = 64 * MASK_WORDS };

/* All zeroes is the empty set. */
struct field_mask {
    uint64_t words[MASK_WORDS];
};

/* Sets `index` to each member in turn, lowest first. */
#define MASK_EACH(index, mask)                                                                               \
    for (unsigned index = mask_next(&(mask), 0); index < MAX_FIELDS; index = mask_next(&(mask), index + 1))

/* The first member from `index` on, or MAX_FIELDS. */
static inline unsigned mask_next(const struct field_mask *mask, unsigned index)
{
    for (; index < MAX_FIELDS; index = (index / 64 + 1) * 64) {
        uint64_t rest = mask->words[index / 64] >> index % 64;
        if (rest) return index + (unsigned)__builtin_ctzll(rest);
    }
    return MAX_FIELDS;
}

static inline bool mask_any(struct field_mask mask)
{
    return mask_next(&mask, 0) < MAX_FIELDS;
}

static inline bool mask_has(struct field_mask mask, unsigned index)
{
    return mask.words[index / 64] >> index % 64 & 1;
}

static inline struct field_mask mask_with(struct field_mask mask, unsigned index)
{
    mask.words[index / 64] |= UINT64_C(1) << index % 64;
    return mask;
}

static inline struct field_mask mask_without(struct field_mask mask, unsigned index)
{
    mask.words[index / 64] &= ~(UINT64_C(1) << index % 64);
    return mask;
}

static inline struct field_mask mask_of(unsigned index)
{
    return mask_with((struct field_mask){{0}}, index);
}

/* The first `count` fields. */
static inline struct field_mask mask_below(unsigned count)
{
    struct field_mask mask = {{0}};
    for (unsigned word = 0; 64 * word < count; word++)
        mask.words[word] = count - 64 * word >= 64 ? UINT64_MAX : (UINT64_C(1) << count % 64) - 1;
    return mask;
}

static inline struct field_mask mask_union(struct field_mask a, struct field_mask b)
{
    for (unsigned word = 0; word < MASK_WORDS; word++) a.words[word] |= b.words[word];
    return a;
}

static inline struct field_mask mask_minus(struct field_mask a, struct field_mask b)
{
    for (unsigned word = 0; word < MASK_WORDS; word++) a.words[word] &= ~b.words[word];
    return a;
}

/* How many members come before `index`, which may be MAX_FIELDS. */
static inline unsigned mask_rank(struct field_mask mask, unsigned index)
{
    struct field_mask before = mask_below(index);
    unsigned rank = 0;
    for (unsigned word = 0; 64 * word < index; word++)
        rank += (unsigned)__builtin_popcountll(mask.words[word] & before.words[word]);
    return rank;
}

static inline unsigned mask_count(struct field_mask mask)
{
    return mask_rank(mask, MAX_FIELDS);
}
