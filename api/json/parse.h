/* Parsing a JSON body, within a bound on memory. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <jansson.h>

#define MAX_BODY_BYTES (4 * MIB)
#define MAX_PARSED_BYTES (128 * MIB)

/* Call this once, before any parsing. */
void parse_init(void);

/* Calls `use` with the parsed value, which is gone afterwards. A blank body is `null`. If memory runs out,
 * even in `use`, this fails with an error instead of unwinding. */
bool parse_json(const char *bytes, size_t length, bool (*use)(void *context, json_t *value), void *context,
                struct error *error);
