/* A reply of JSON Lines that is made as the client takes it, for as long as the client has access. */
#pragma once

#include "api/http/request.h"

/* The first member of a request's `details`. */
struct download {
    /* Appends more, or nothing at the end. Failing cuts the reply off, so that it can't pass for whole. */
    bool (*produce)(struct request *request, struct buffer *out);
    struct request *request;
    size_t sent; /* of the request's `reply` */
    bool has_failed;
};

/* For the request's hooks. */
struct MHD_Response *download_respond(struct request *request);
