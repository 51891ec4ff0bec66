/* What each client has the server holding for it: bodies on their way in, and replies that it has yet to
 * take. At --max-buffered its further requests are refused, so a client that stops reading costs a bounded
 * amount however many connections it has. Small amounts are not counted, as each connection is allowed as
 * much. */
#pragma once

#include "api/http/server.h"

/* One holder's part of a client's tab. All zeroes is nothing. */
struct charge {
    struct tab *tab;
    size_t bytes;
};

/* Replaces what the holder is charged. It must end with 0. `client` may be NULL, for a caller with no token.
 */
void buffered_charge(struct server *server, struct charge *charge, const char *client, size_t bytes);

/* Whether the client has room, the holder's own charge aside. */
bool buffered_check(const struct server *server, const struct charge *charge, const char *client,
                    struct error *error);

size_t buffered_bytes(const struct server *server, const char *client);
