/* A short, fixed list of strings paired with numbers (`dispositions`) or with other strings (`enemies`). It
 * keeps the order in which it was given, and can be searched. A NULL `struct pairs *` is the empty list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pair {
    const char *key;
    const char *text; /* "" in a list of numbers */
    double number;
};

struct pairs {
    uint32_t count;
    const struct pair *items;
    const struct pair *sorted; /* by key, then by text; only in what pairs_copy_to() returns */
};

/* Makes a deep copy of a list that is not empty, in a block of pairs_size() bytes. */
struct pairs *pairs_copy_to(const struct pairs *pairs, void *block);
size_t pairs_size(const struct pairs *pairs);

bool pairs_equal(const struct pairs *a, const struct pairs *b);

static inline uint32_t pairs_count(const struct pairs *pairs)
{
    return pairs ? pairs->count : 0;
}

/* Each returns NULL if there is no such pair. The first finds the first in `sorted` with that key. */
const struct pair *pairs_first(const struct pairs *pairs, const char *key);
const struct pair *pairs_find(const struct pairs *pairs, const char *key, const char *text);

/* The place in `items` of a pair that one of those two has found. */
uint32_t pairs_place_of(const struct pairs *copy, const struct pair *found);

/* For a copy of a list of numbers, which has every key of `given`: takes its numbers. Returns whether any
 * differed. */
bool pairs_overwrite(const struct pairs *copy, const struct pairs *given);

/* The place in `items` of the first pair with that key, or -1. The list need not be a copy. */
int pairs_place(const struct pairs *pairs, const char *key);
