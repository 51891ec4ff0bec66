/* The cast as parts of an update. */
#pragma once

#include "base/buffer.h"
#include "demo/cast.h"

/* Writes the update's `behaviours`. */
void cast_write_behaviours(struct buffer *out);

/* Each writes an entry of `templates`: the whole of one, or only how well its actors are seen. */
void cast_write_template(struct buffer *out, const struct archetype *archetype);
void cast_write_light(struct buffer *out, const struct archetype *archetype, double light);

/* Writes the entry of `actors` that creates the character at its home. */
void cast_write_character(struct buffer *out, const struct character *character);
