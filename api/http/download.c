#include "api/http/download.h"

#include "api/archive/format.h"

#include <microhttpd.h>

#define PORTION_BYTES (32 * KIB)

static void refill(void *context)
{
    struct download *download = context;
    struct buffer *out = &download->request->reply;
    out->length = download->sent = 0;
    download->has_failed = !service_check_access(download->request->server->service, &download->request->job);
    for (size_t before = SIZE_MAX;
         out->length < PORTION_BYTES && out->length != before && !download->has_failed;) {
        before = out->length;
        download->has_failed = !download->produce(download->request, out);
    }
}

static ssize_t read_for_library(void *context, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct download *download = context;
    const struct buffer *out = &download->request->reply;
    if (download->sent == out->length && (!memory_attempt(refill, download) || download->has_failed)) {
        request_break_off(download->request);
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    size_t length = out->length - download->sent < room ? out->length - download->sent : room;
    if (length == 0) return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(bytes, out->bytes + download->sent, length);
    download->sent += length;
    return (ssize_t)length;
}

struct MHD_Response *download_respond(struct request *request)
{
    struct download *download = request->details;
    download->request = request;
    request->content_type = ARCHIVE_TYPE;
    /* For HEAD the library would send a stray last chunk. */
    if (request->is_head) return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PORTION_BYTES, read_for_library, download,
                                             NULL);
}
