/* Accepting connections, and ending those that take too long or are too many.
 *
 * A connection has --idle-timeout to send a request's first line, and --request-timeout from then on for the
 * rest, however steadily it drips. In mid-request or mid-reply, it is also ended if no byte moves for
 * --idle-timeout. None of these counts the daemon's pauses.
 *
 * Past --max-connections a few more are let in, so that they can be told why they are refused and so that
 * probes get through; any others wait in the kernel's queue. */
#pragma once

#include "api/http/server.h"

struct MHD_Connection;

/* Takes over the listening socket. Lowers the service's limit to what the system's descriptors allow. */
void connections_start(struct server *server, int socket);
void connections_stop(struct server *server);

/* The library keeps what the first returns, which may be NULL, for the second. */
struct connection *connection_open(struct server *server, struct MHD_Connection *library_connection);
void connection_close(struct connection *connection);

/* What a connection's deadline is for: nothing, as while its job runs; the first line of the next request;
 * the rest of that request; or the client's reading of a reply. */
enum awaited { AWAIT_NOTHING, AWAIT_REQUEST, AWAIT_REST, AWAIT_READER };

/* Starts the deadline afresh. */
void connection_await(struct MHD_Connection *library_connection, enum awaited awaited);

/* For a body of any length: each MiB of it starts --request-timeout afresh. */
void connection_note_progress(struct MHD_Connection *connection, size_t bytes);

/* Whether it came in past --max-connections. */
bool connection_is_surplus(struct MHD_Connection *connection);
