/* Worlds, spaces and actors as JSON objects. */
#pragma once

#include "service/host.h"

/* `id` is the name by which the caller reaches it. */
void encode_world(struct buffer *out, const char *id, const struct host *host);
void encode_recording(struct buffer *out, const char *key, const struct host *host);
void encode_space(struct buffer *out, const struct space *space);

/* This uses the world's room to work in, so it is not const. */
void encode_actor(struct buffer *out, struct world *world, const struct actor *actor);

/* Writes the member "state". */
void encode_state(struct buffer *out, struct world *world, const struct actor *actor);
