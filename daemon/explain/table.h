/* An explanation for a terminal: the sentence, then a table for each candidate, within 100 columns. */
#pragma once

#include "base/arena.h"
#include "explain/explain.h"

/* `unknown` has the ids that a what-if passed over. `scratch` and `arena` are room to work in. */
void table_write(struct buffer *out, const struct explanation *explanation, struct texts unknown,
                 struct buffer *scratch, struct arena *arena);
