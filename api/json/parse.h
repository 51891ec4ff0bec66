/* Parsing a JSON body, within a bound on memory. */
#pragma once

#include "api/json/decode.h"

#define MAX_BODY_BYTES (4 * MIB)
#define MAX_PARSED_BYTES (128 * MIB)

/* Call this once, before any use of jansson. */
void parse_init(void);

/* Calls `decode` with the parsed value, which is gone afterwards. A blank body is `null`. If memory runs out,
 * even in `decode`, this fails with an error instead of unwinding. */
bool parse_json(struct decoder *decoder, const char *bytes, size_t length, item_decoder *decode, void *item);
