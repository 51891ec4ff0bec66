/* WebSocket as a transport, on wslay: the handshake's key, frames in and out, pings and closing. It knows
 * nothing of what the messages say. Sending only queues; websocket_flush() writes. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"
#include "service/awake.h"

#define WEBSOCKET_VERSION "13"

enum { CLOSE_GOING_AWAY = 1001, CLOSE_POLICY = 1008, CLOSE_INTERNAL_ERROR = 1011 };

struct websocket_owner {
    /* A whole message has come. If it could not be kept, `fault` says why; else it has ERROR_NONE. */
    void (*on_message)(void *context, const char *bytes, size_t length, const struct error *fault);
    /* Whether to read more. It is asked again at each flush. */
    bool (*wants_messages)(void *context);
    /* There may be room to send, or the connection may be over. The owner should send, and flush. */
    void (*on_progress)(void *context);
    /* Told how much a message that is coming in has grown to; may refuse it. */
    bool (*may_hold)(void *context, size_t bytes, struct error *error);
    void *context;
};

struct websocket;

/* The value of Sec-WebSocket-Accept for a Sec-WebSocket-Key. */
struct phrase websocket_accept(const char *key);

/* `early` is what the client sent straight after its handshake. The socket stays the caller's to close, after
 * websocket_destroy(). Returns NULL on failure. */
struct websocket *websocket_create(struct awake_clock *clock, int socket, const char *early,
                                   size_t early_length, struct websocket_owner owner);
void websocket_destroy(struct websocket *websocket);

/* Handles what the client has sent. The loop does this by itself, except for the early bytes. */
void websocket_receive(struct websocket *websocket);

/* Whether it is open, and little enough is waiting to be written. */
bool websocket_has_room(const struct websocket *websocket);

void websocket_send_text(struct websocket *websocket, const struct buffer *text);

/* Starts the closing handshake, after the messages that are queued. */
void websocket_close(struct websocket *websocket, uint16_t code);

/* With `has_more`, on_progress is called again as soon as the socket has room. */
void websocket_flush(struct websocket *websocket, bool has_more);

/* Whether nothing more will be read or written. */
bool websocket_is_over(const struct websocket *websocket);
