/* The inspector's files, which are embedded from api/inspector. */
#pragma once

#include "api/http/request.h"

/* Adds the Content-Security-Policy if the reply is one of those files. Returns false if memory runs out. */
bool inspector_add_headers(const struct request *request, struct MHD_Response *response);
