/* Finds a request's route, and makes the checks that all handlers need. */
#pragma once

#include "api/http/request.h"

/* Call this before any body is read. The request's `route` stays NULL for a CORS preflight. */
bool router_admit(struct request *request, const char *target_text);
