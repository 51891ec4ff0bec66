/* From a request to its handler, with the checks that handlers are spared. */
#pragma once

#include "api/http/request.h"

/* Finds the route and decides whether the caller may use it, before any body is read. */
bool router_admit(struct request *request, const char *target_text, struct error *error);

/* Runs the handler of a request that has been admitted. */
bool router_dispatch(struct request *request, struct error *error);
