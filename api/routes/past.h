/* Reading a world as it was, for the option `at`.
 *
 * The world itself only says how far its recording reaches. A copy is then rebuilt from that, in slices on
 * libuv's pool, and the request's job runs on the copy as it would have on the world. The copy is kept for a
 * while, since one question about a moment is mostly followed by more. */
#pragma once

#include "api/http/request.h"

/* As request_submit() of a JOB_READ, for a route that may take `at`. */
bool submit_read(struct request *request, request_presenter *present);

/* For a server that is stopping. Once it has no offloads, the copies are gone. */
void past_stop(struct server *server);
