/* From a request to its handler, with the checks that handlers are spared. */
#pragma once

#include "api/request.h"

/* Decides from the headers alone whether the caller is to be heard, before its body is read. */
bool router_admit(struct request *request, struct error *error);

bool router_dispatch(struct request *request, const char *path, struct error *error);
