#include "api/http/cors.h"

#include <microhttpd.h>

bool cors_is_origin(const char *text)
{
    const char *separator = strstr(text, "://");
    if (!separator) return strcmp(text, "*") == 0 || strcmp(text, "null") == 0;
    const char *authority = separator + strlen("://");
    return separator > text && *authority && !strpbrk(authority, "/?#*") && !text_id_fault(authority);
}

bool cors_allows(struct texts origins, const char *origin)
{
    for (uint32_t i = 0; i < origins.count; i++)
        if (strcmp(origins.items[i], "*") == 0 || strcasecmp(origins.items[i], origin) == 0) return true;
    return false;
}

/* Returns NULL unless the request has an origin that is allowed. */
static const char *allowed_origin(const struct request *request)
{
    const char *origin = request_header(request, "Origin");
    return origin && cors_allows(request->server->origins, origin) ? origin : NULL;
}

bool cors_is_preflight(const struct request *request)
{
    return strcmp(request->method, "OPTIONS") == 0 &&
           request_header(request, "Access-Control-Request-Method") && allowed_origin(request);
}

void cors_add_headers(const struct request *request, struct MHD_Response *response)
{
    if (request->server->origins.count == 0) return;
    MHD_add_response_header(response, "Vary", "Origin");
    const char *origin = allowed_origin(request);
    if (!origin) return;

    MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    if (!cors_is_preflight(request)) {
        MHD_add_response_header(response, "Access-Control-Expose-Headers", "Retry-After, Allow");
        return;
    }
    MHD_add_response_header(response, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    MHD_add_response_header(response, "Access-Control-Allow-Headers",
                            "Authorization, Content-Type, Idempotency-Key, Last-Event-ID");
    MHD_add_response_header(response, "Access-Control-Max-Age", "7200");
}
