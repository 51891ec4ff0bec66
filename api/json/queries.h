/* A body of queries for paths and rays, and its reply. */
#pragma once

#include "api/json/decode.h"
#include "service/runner.h"

struct queries;

/* It is in the arena. Call queries_release() once it has been asked for any answers. */
struct queries *queries_create(struct arena *arena);
void queries_release(struct queries *queries);

item_decoder queries_decode;

/* Adds a little to the reply, which starts empty. Returns whether it is whole; if not, there may be an error.
 */
bool queries_answer_some(struct queries *queries, struct runner *runner, struct buffer *out,
                         struct error *error);
