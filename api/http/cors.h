/* Cross-origin requests, for games in browsers. Only the origins given to --allow-origin get any of this. */
#pragma once

#include "api/http/request.h"

/* Whether the text is "*", or an origin as a browser would send it. */
bool cors_is_origin(const char *text);

bool cors_allows(struct texts origins, const char *origin);

/* Whether this is a browser's preflight request from an allowed origin. Those carry no token. */
bool cors_is_preflight(const struct request *request);

void cors_add_headers(const struct request *request, struct MHD_Response *response);
