/* The inspector's files, which are embedded from api/inspector. */
#pragma once

#include "api/request.h"

/* Adds what a browser needs to confine a page, if the reply is one of those files. */
void inspector_add_headers(const struct request *request, struct MHD_Response *response);
