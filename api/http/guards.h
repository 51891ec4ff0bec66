/* Checks on a request's headers that hold for every route. */
#pragma once

#include "api/http/request.h"

bool guard_body_length(uint64_t length, struct error *error);

/* Refuses a body whose length a proxy might read differently from us. `length` is 0 if it is not known. */
bool guard_framing(struct request *request, uint64_t *length);

/* With no tokens, anyone who can reach the daemon is its admin. This keeps web pages from reaching it, by a
 * cross-site request or by pointing a name of their own at loopback. `host` is the one that the request is
 * addressed to, or NULL. */
bool guard_local(struct request *request, const char *host);
