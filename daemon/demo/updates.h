/* What the game tells npcd: the JSON that any client would POST to /v1/worlds/demo/updates. */
#pragma once

#include "demo/turn.h"

void updates_write(struct buffer *out, const struct turn *turn);
