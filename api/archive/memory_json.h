/* An actor's `memory` in an export, to and from a portable mind (see sim/mind_record.h). A kind that is a
 * list has a key, and so has each member of any other kind. */
#pragma once

#include "api/json/decode.h"
#include "base/wire.h"

/* Writes the member "memory". `scratch` is overwritten. */
void memory_encode(struct buffer *out, struct wire_reader memory, struct buffer *scratch);

/* Appends to `memory`. `json` may be NULL. */
bool memory_decode(struct decoder *decoder, json_t *json, struct buffer *memory);
