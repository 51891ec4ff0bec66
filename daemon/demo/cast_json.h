/* The cast as parts of an update. */
#pragma once

#include "base/buffer.h"
#include "demo/cast.h"

/* Writes the update's `behaviours`. */
void cast_write_behaviours(struct buffer *out);

/* Writes the update's `templates`. All the cast share one, so that one entry brings the night on them all. */
void cast_write_visibility(struct buffer *out, double visibility);

/* Writes the keys of an entry in `actors` that create the character at its home. */
void cast_write_character(struct buffer *out, const struct character *character);
