#include "api/push/websocket.h"

#include "api/http/guards.h"
#include "api/http/watch.h"
#include "base/memory.h"
#include "service/digest.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <wslay/wslay.h>

/* Frames are gathered up to about this much for one write. */
#define PORTION_BYTES (16 * KIB)

/* Pongs are queued whether or not the client reads them, so past this many it is no longer listened to. */
#define MAX_QUEUED_FRAMES 1024

/* For one turn of the loop, so that a flood on one socket does not hold up the others. */
#define READ_QUOTA_BYTES (256 * KIB)

#define PING_INTERVAL_MS 15000
#define MAX_STALLED_PINGS 4 /* a client that takes nothing for 60 s is cut off */
#define CLOSING_TIMEOUT_MS 1000

struct websocket {
    int socket;
    struct websocket_owner owner;
    wslay_event_context_ptr wslay;
    struct watch *watch;

    struct buffer early;
    size_t read_quota;
    bool in_control_frame;
    struct buffer message;
    struct error fault; /* why the message that is coming in is being thrown away, if it is */

    struct buffer output;
    size_t written;
    bool is_full; /* so a write would only fail, until the loop says otherwise */
    unsigned stalled_pings;

    uint16_t close_code; /* 0 until it is to be closed */
    bool is_broken;
};

struct phrase websocket_accept(const char *key)
{
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; /* RFC 6455, section 1.3 */
    uint8_t digest[SHA1_DIGEST_SIZE];
    struct sha1_ctx sha;
    sha1_init(&sha);
    sha1_update(&sha, strlen(key), (const uint8_t *)key);
    sha1_update(&sha, strlen(suffix), (const uint8_t *)suffix);
    DIGEST_INTO(sha1_digest, &sha, digest);

    struct phrase accept = {{0}};
    base64_encode_raw(accept.text, sizeof digest, digest);
    return accept;
}

static bool wants_input(const struct websocket *websocket)
{
    return wslay_event_want_read(websocket->wslay) &&
           wslay_event_get_queued_msg_count(websocket->wslay) < MAX_QUEUED_FRAMES &&
           (websocket->close_code || websocket->owner.wants_messages(websocket->owner.context));
}

static ssize_t stop_wslay(wslay_event_context_ptr wslay, bool only_for_now)
{
    wslay_event_set_error(wslay, only_for_now ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t read_for_wslay(wslay_event_context_ptr wslay, uint8_t *bytes, size_t room, int flags,
                              void *context)
{
    (void)flags;
    struct websocket *websocket = context;
    struct buffer *early = &websocket->early;
    if (early->length > 0) {
        size_t length = MIN(early->length, room);
        memcpy(bytes, early->bytes, length);
        early->length -= length;
        memmove(early->bytes, early->bytes + length, early->length);
        return (ssize_t)length;
    }
    if (websocket->read_quota < room || !wants_input(websocket)) return stop_wslay(wslay, true);
    ssize_t length = recv(websocket->socket, bytes, room, 0);
    if (length <= 0) return stop_wslay(wslay, length < 0 && (errno == EAGAIN || errno == EINTR));

    /* A short read has emptied the socket, so spare the call that would only say so. */
    websocket->read_quota = (size_t)length < room ? 0 : websocket->read_quota - room;
    return length;
}

struct addition {
    struct buffer *buffer;
    const void *bytes;
    size_t length;
};

static void add(void *context)
{
    const struct addition *addition = context;
    buffer_add(addition->buffer, addition->bytes, addition->length);
}

/* For wslay's callbacks, which must not be unwound. */
static bool try_to_add(struct buffer *buffer, const void *bytes, size_t length)
{
    return memory_attempt(add, &(struct addition){buffer, bytes, length});
}

static ssize_t write_for_wslay(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t length, int flags,
                               void *context)
{
    (void)flags;
    struct websocket *websocket = context;
    if (websocket->output.length >= 4 * PORTION_BYTES) return stop_wslay(wslay, true);
    return try_to_add(&websocket->output, bytes, length) ? (ssize_t)length : stop_wslay(wslay, false);
}

static void on_frame_start(wslay_event_context_ptr wslay,
                           const struct wslay_event_on_frame_recv_start_arg *frame, void *context)
{
    (void)wslay;
    ((struct websocket *)context)->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
}

/* Messages are gathered here, not by wslay, which would close the connection over one that is too long. */
static void on_frame_chunk(wslay_event_context_ptr wslay,
                           const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context)
{
    (void)wslay;
    struct websocket *websocket = context;
    struct error *fault = &websocket->fault;
    if (websocket->in_control_frame || fault->code != ERROR_NONE) return;
    size_t length = websocket->message.length + chunk->data_length;
    if (guard_body_length(length, fault) &&
        websocket->owner.may_hold(websocket->owner.context, length, fault) &&
        (try_to_add(&websocket->message, chunk->data, chunk->data_length) || fail_out_of_memory(fault)))
        return;
    buffer_free(&websocket->message);
}

static void on_message(wslay_event_context_ptr wslay, const struct wslay_event_on_msg_recv_arg *message,
                       void *context)
{
    (void)wslay;
    struct websocket *websocket = context;
    if (wslay_is_ctrl_frame(message->opcode)) return;
    if (!websocket->close_code && !websocket->is_broken)
        websocket->owner.on_message(websocket->owner.context, websocket->message.bytes,
                                    websocket->message.length, &websocket->fault);
    buffer_free(&websocket->message);
    websocket->fault.code = ERROR_NONE;
}

void websocket_receive(struct websocket *websocket)
{
    websocket->read_quota = READ_QUOTA_BYTES;
    if (wslay_event_recv(websocket->wslay) != 0) websocket->is_broken = true;
}

static void on_socket(void *context, int events)
{
    struct websocket *websocket = context;
    if (events & UV_WRITABLE) websocket->is_full = false;
    if (events & UV_READABLE)
        websocket_receive(websocket);
    else if (events & UV_DISCONNECT)
        websocket->is_broken = true;
    websocket->owner.on_progress(websocket->owner.context);
}

static void queue_frame(struct websocket *websocket, uint8_t opcode, const void *bytes, size_t length)
{
    int result = wslay_event_queue_msg(websocket->wslay, &(struct wslay_event_msg){opcode, bytes, length});
    if (result != 0 && result != WSLAY_ERR_NO_MORE_MSG) websocket->is_broken = true;
}

static void on_timer(void *context)
{
    struct websocket *websocket = context;
    if (websocket->close_code ||
        (websocket->output.length > 0 && ++websocket->stalled_pings > MAX_STALLED_PINGS))
        websocket->is_broken = true;
    else if (websocket->output.length == 0)
        queue_frame(websocket, WSLAY_PING, NULL, 0);
    websocket->owner.on_progress(websocket->owner.context);
}

struct websocket *websocket_create(struct awake_clock *clock, int socket, const char *early,
                                   size_t early_length, struct websocket_owner owner)
{
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = read_for_wslay,
        .send_callback = write_for_wslay,
        .on_frame_recv_start_callback = on_frame_start,
        .on_frame_recv_chunk_callback = on_frame_chunk,
        .on_msg_recv_callback = on_message,
    };
    struct websocket *websocket = calloc(1, sizeof *websocket);
    if (!websocket) return NULL;
    websocket->socket = socket;
    websocket->owner = owner;
    websocket->watch = watch_start(clock, socket, on_socket, on_timer, websocket);
    if (!websocket->watch || !try_to_add(&websocket->early, early, early_length) ||
        wslay_event_context_server_init(&websocket->wslay, &callbacks, websocket) != 0) {
        websocket->wslay = NULL;
        websocket_destroy(websocket);
        return NULL;
    }
    wslay_event_config_set_no_buffering(websocket->wslay, 1);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    watch_every(websocket->watch, PING_INTERVAL_MS);
    return websocket;
}

void websocket_destroy(struct websocket *websocket)
{
    if (!websocket) return;
    watch_stop(websocket->watch);
    if (websocket->wslay) wslay_event_context_free(websocket->wslay);
    buffer_free(&websocket->early);
    buffer_free(&websocket->message);
    buffer_free(&websocket->output);
    free(websocket);
}

static bool is_open(const struct websocket *websocket)
{
    return !websocket->is_broken && !websocket->close_code &&
           wslay_event_get_read_enabled(websocket->wslay) &&
           !wslay_event_get_close_received(websocket->wslay);
}

bool websocket_has_room(const struct websocket *websocket)
{
    return is_open(websocket) &&
           websocket->output.length + wslay_event_get_queued_msg_length(websocket->wslay) < PORTION_BYTES;
}

void websocket_send_text(struct websocket *websocket, const struct buffer *text)
{
    queue_frame(websocket, WSLAY_TEXT_FRAME, text->bytes, text->length);
}

void websocket_close(struct websocket *websocket, uint16_t code)
{
    if (websocket->close_code) return;
    websocket->close_code = code;
    watch_every(websocket->watch, CLOSING_TIMEOUT_MS);
}

static void frame_output(struct websocket *websocket)
{
    wslay_event_context_ptr wslay = websocket->wslay;
    if (wslay_event_send(wslay) != 0) websocket->is_broken = true;

    /* wslay would send a close ahead of the messages in its queue. */
    if (websocket->close_code && !wslay_event_want_write(wslay) &&
        wslay_event_queue_close(wslay, websocket->close_code, NULL, 0) == 0 && wslay_event_send(wslay) != 0)
        websocket->is_broken = true;
}

static void write_output(struct websocket *websocket)
{
    struct buffer *output = &websocket->output;
    if (output->length == 0 || (websocket->is_full && !websocket->close_code)) return;
    ssize_t length = send(websocket->socket, output->bytes + websocket->written,
                          output->length - websocket->written, MSG_NOSIGNAL);
    websocket->is_full = length < (ssize_t)(output->length - websocket->written);
    if (length < 0) {
        websocket->is_broken |= errno != EAGAIN && errno != EINTR;
        return;
    }
    websocket->stalled_pings = 0;
    websocket->written += (size_t)length;
    if (websocket->written == output->length) output->length = websocket->written = 0;
}

void websocket_flush(struct websocket *websocket, bool has_more)
{
    if (!websocket->is_broken) frame_output(websocket);
    if (!websocket->is_broken) write_output(websocket);

    int events = wants_input(websocket) ? UV_READABLE : 0;
    if ((has_more && is_open(websocket)) || websocket->output.length > 0 ||
        wslay_event_want_write(websocket->wslay))
        events |= UV_WRITABLE;
    watch_for(websocket->watch, websocket_is_over(websocket) ? 0 : events);
}

bool websocket_is_over(const struct websocket *websocket)
{
    return websocket->is_broken ||
           (!wslay_event_want_read(websocket->wslay) && !wslay_event_want_write(websocket->wslay) &&
            websocket->output.length == 0);
}
