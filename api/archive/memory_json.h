/* What an actor remembers, as the `memory` of its line in an export. Keys that would say nothing are left
 * out. */
#pragma once

#include "api/json/decode.h"
#include "sim/dossier.h"

void memory_encode(struct buffer *out, const struct dossier *dossier);

/* Fills in all but the dossier's entry. `json` may be NULL. */
bool memory_decode(struct decoder *decoder, json_t *json, struct dossier *dossier);

/* A world time in seconds. Leaves `ms` alone if the member is not there, and adds its step to the pointer. */
bool decode_time(struct decoder *decoder, const struct member *member, int64_t *ms);
