/* A reply of JSON Lines that is made as the client takes it, for as long as the client has access. */
#pragma once

#include "api/http/request.h"

/* The `respond` hook of a request that has a `produce` hook. */
struct MHD_Response *download_respond(struct request *request);
