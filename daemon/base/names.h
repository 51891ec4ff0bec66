/* Shared, counted copies of short strings, so that a million actors in "main" keep one copy of the word, and
 * equal names are equal pointers. All zeroes is an empty pool. */
#pragma once

#include "base/map.h"

struct names {
    struct map by_text;
};

/* Returns the pool's copy of `text`, good until the matching names_release(). */
const char *names_hold(struct names *names, const char *text);

/* Takes what names_hold() returned, or NULL. */
void names_release(struct names *names, const char *name);

/* Frees every name, held or not. */
void names_free(struct names *names);
