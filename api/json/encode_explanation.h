/* Explanations as JSON. Each function writes members of an object that is open. */
#pragma once

#include "base/arena.h"
#include "explain/explain.h"

/* These use the world's scratch buffers, and the arena. */
void encode_explanation(struct buffer *out, struct world *world, const struct explanation *explanation,
                        struct arena *arena);
void encode_watchers(struct buffer *out, struct world *world, struct actor *actor, uint32_t limit);
