/* What the game tells npcd: the JSON that any client would POST to /v1/worlds/demo/updates.
 *
 * These updates state values rather than changes, and a repeated report costs the player a fine at worst, so
 * they need no `key` to be sent twice. */
#pragma once

#include "base/buffer.h"
#include "demo/town.h"

/* Writes what has changed since the last update (nothing, while the clock stands) and marks it sent. The
 * space names the level, so it waits for an update in which the world has that already. */
void updates_write_changes(struct buffer *out, struct town *town, bool has_level);

/* Removes the cast, and with it all that the NPCs remember. */
void updates_write_removal(struct buffer *out);
