/* The inspector's files, which are embedded from api/inspector. */
#pragma once

#include "api/http/request.h"

/* Adds the policy that confines the page, if the reply is one of those files. False for want of memory. */
bool inspector_add_headers(const struct request *request, struct MHD_Response *response);
