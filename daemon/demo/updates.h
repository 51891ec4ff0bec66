/* What the game tells npcd: the JSON that any client would POST to /v1/worlds/demo/updates.
 *
 * These updates state values rather than changes, and a repeated report does no harm, so they need no `key`
 * to be sent twice. Each writes the members of an object that the caller opens and closes. */
#pragma once

#include "base/buffer.h"
#include "demo/town.h"

/* What has changed since the last update, which is nothing while the clock stands. */
void updates_write_changes(struct buffer *out, const struct town *town);
void updates_mark_sent(struct town *town);

/* Removes the cast, and with it all that the NPCs remember. */
void updates_write_removal(struct buffer *out);
