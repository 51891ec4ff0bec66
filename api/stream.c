/* GET W/stream: events as Server-Sent Events. The library pulls bytes when the socket has room for them, so a
 * slow client holds no more than one helping of text. */
#include "api/routes.h"

#include "api/following.h"
#include "api/problem.h"
#include "base/memory.h"

#include <microhttpd.h>

#define KEEP_ALIVE_MS 15000
#define HELPING_BYTES (16 * KIB)

/* Its text waits in the request's `reply`. */
struct stream {
    struct following following;
    size_t sent;
    bool owes_comment, is_over;
};

static void add_event(struct buffer *out, const struct printed_event *event)
{
    buffer_add_text(out, "id: ");
    buffer_add_text(out, event->cursor_text.text);
    buffer_add_text(out, "\ndata: ");
    buffer_add(out, event->json.bytes, event->json.length);
    buffer_add_text(out, "\n\n");
}

static void write_helping(void *context)
{
    struct stream *stream = context;
    struct request *request = stream->following.request;
    struct subscriber *subscriber = &stream->following.subscriber;
    struct buffer *out = &request->reply;
    out->length = stream->sent = 0;
    if (stream->is_over) return;

    if (stream->owes_comment) buffer_add_text(out, ": npcd\n\n");
    stream->owes_comment = false;
    for (struct feed feed; out->length < HELPING_BYTES && subscriber_poll(subscriber, &feed);)
        add_event(out, event_printer_print(&request->server->printer, feed.log, ++subscriber->seq));

    if (subscriber->end.code == ERROR_NONE) return;
    buffer_add_text(out, "event: error\ndata: ");
    problem_encode(out, &subscriber->end);
    buffer_add_text(out, "\n\n");
    stream->is_over = true;
}

static ssize_t read_stream(void *context, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct stream *stream = context;
    struct request *request = stream->following.request;
    if (stream->sent == request->reply.length && !memory_attempt(write_helping, stream))
        return MHD_CONTENT_READER_END_WITH_ERROR;

    size_t length = request->reply.length - stream->sent;
    if (length == 0 && stream->is_over) return MHD_CONTENT_READER_END_OF_STREAM;
    if (length == 0) {
        request_suspend(request); /* or the library would ask again at once, without end */
        return 0;
    }
    if (length > room) length = room;
    memcpy(bytes, request->reply.bytes + stream->sent, length);
    stream->sent += length;
    return (ssize_t)length;
}

static void on_wake(struct subscriber *subscriber)
{
    struct request *request = ((struct following *)following_of(subscriber))->request;
    struct feed feed;
    if (request->stage == REQUEST_ANSWERED && request->is_suspended &&
        (subscriber_poll(subscriber, &feed) || subscriber->end.code != ERROR_NONE))
        request_resume(request);
}

static void on_keep_alive(void *details)
{
    struct stream *stream = details;
    stream->owes_comment = true;
    request_resume(stream->following.request);
}

static void end_stream(struct request *request)
{
    struct stream *stream = request->details;
    stream->is_over = true;
    following_stop(&stream->following);
    request_resume(request);
}

static void on_hang_up(void *details, int events)
{
    (void)events;
    end_stream(((struct following *)details)->request);
}

static struct MHD_Response *respond(struct request *request)
{
    struct stream *stream = request->details;
    request->content_type = "text/event-stream";
    /* For HEAD the library would send a stray last chunk. */
    if (request->is_head) return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (!following_watch(&stream->following, on_hang_up, on_keep_alive, KEEP_ALIVE_MS)) return NULL;

    stream->owes_comment = true;
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, KIB, read_stream, stream, NULL);
    if (response) MHD_add_response_header(response, "X-Accel-Buffering", "no");
    return response;
}

bool get_stream(struct request *request, struct error *error)
{
    static const struct subscription_hooks hooks = {end_stream, following_release, respond};
    struct stream *stream = following_begin(request, sizeof *stream, &hooks, on_wake);
    return stream && following_resume(&stream->following, error) &&
           request_submit(request, JOB_READ, following_present);
}
