#include "api/http/download.h"

#include <microhttpd.h>

#define PORTION_BYTES (32 * KIB)

static void refill(void *context)
{
    struct request *request = context;
    struct buffer *out = &request->reply;
    out->length = request->sent = 0;
    if (!service_check_access(request->server->service, &request->job)) return;
    for (size_t before = SIZE_MAX; out->length < PORTION_BYTES && out->length != before;) {
        before = out->length;
        if (!request->hooks->produce(request)) return;
    }
}

static ssize_t read_for_library(void *context, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct request *request = context;
    const struct buffer *out = &request->reply;
    if (request->sent == out->length) request_attempt(request, refill);
    if (request->job.error.code != ERROR_NONE) {
        request_break_off(request);
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    size_t length = out->length - request->sent < room ? out->length - request->sent : room;
    if (length == 0) return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(bytes, out->bytes + request->sent, length);
    request->sent += length;
    return (ssize_t)length;
}

struct MHD_Response *download_respond(struct request *request)
{
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PORTION_BYTES, read_for_library, request,
                                             NULL);
}
