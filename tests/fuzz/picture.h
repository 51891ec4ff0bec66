/* All that can be known of a world, as JSON, so that two can be compared. */
#pragma once

#include "sim/world.h"

/* Appends one object, with what the routes would show and each actor's stored mind. */
void picture_take(struct buffer *out, struct world *world);

/* The world must look as it did when the picture was taken. */
void picture_promise_same(struct buffer *picture, struct world *world, const char *what);
