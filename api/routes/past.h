/* Reading a world as it was, for the option `at`.
 *
 * The world itself only says how far its recording reaches. The request's job then runs on a copy that is
 * rebuilt from that, as it would have on the world; see past_copies.h. */
#pragma once

#include "api/http/request.h"

/* As request_submit() of a JOB_READ, for a route that may take `at`. */
bool submit_read(struct request *request, request_presenter *present);
