/* Shared, counted copies of short strings, so that a million actors in "main" keep one copy of the word, and
 * equal names are equal pointers. The pool is a map that owns them. */
#pragma once

#include "base/map.h"

/* Returns the pool's copy of `text`, good until the matching names_release(). */
const char *names_hold(struct map *names, const char *text);

/* Takes what names_hold() returned, or NULL. */
void names_release(struct map *names, const char *name);
