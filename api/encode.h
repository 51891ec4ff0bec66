/* Worlds, spaces and actors as JSON objects. */
#pragma once

#include "sim/world.h"

/* `id` is the name by which the caller reaches it. */
void encode_world(struct buffer *out, const char *id, const char *owner, const struct world *world);
void encode_space(struct buffer *out, const struct space *space);

/* This uses the world's room to work in, so it is not const. */
void encode_actor(struct buffer *out, struct world *world, const struct actor *actor);

/* Writes the member "state". */
void encode_state(struct buffer *out, struct world *world, const struct actor *actor);
