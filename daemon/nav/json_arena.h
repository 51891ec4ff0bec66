/* Parsing JSON into an arena, within a bound on memory. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

struct json_t;
struct json_error_t;

struct json_arena {
    struct arena arena; /* freeing it frees the values */
    size_t limit;
    bool is_full; /* it was the limit that ended the parsing */
};

/* Call this once, before any use of jansson. */
void json_arena_init(void);

/* As json_loadb(), but it unwinds at the limit, or when memory runs out. The value must not be changed. */
struct json_t *json_arena_load(struct json_arena *values, const char *bytes, size_t length, size_t flags,
                               struct json_error_t *fault);
