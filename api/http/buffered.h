/* The memory that the server holds for each client: bodies on their way in, and replies that it has yet to
 * take. At --max-buffered its further requests are refused, so a client that stops reading costs a bounded
 * amount however many connections it has. Small amounts are not counted, as each connection is allowed as
 * much. */
#pragma once

#include "api/http/server.h"

/* One request's part of its client's account. All zeroes is nothing. */
struct charge {
    struct account *account;
    size_t bytes;
};

/* Replaces what the request is charged. It must end with 0. `client` may be NULL, for a caller with no token.
 */
void buffered_charge(struct server *server, struct charge *charge, const char *client, size_t bytes);

/* Whether the client has room, the request's own charge aside. */
bool buffered_check(const struct server *server, const struct charge *charge, const char *client,
                    struct error *error);

size_t buffered_bytes(const struct server *server, const char *client);
