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

/* Replaces the charge, which must end at 0. `client` is NULL for a caller with no token. */
void buffered_charge(struct server *server, struct charge *charge, const char *client, size_t bytes);

size_t buffered_bytes(const struct server *server, const char *client);
