/* A socket and a timer that libuv watches for one owner, who can stop both at once and forget them. */
#pragma once

#include <uv.h>

struct watch;

/* Nothing is watched for yet. An error on the socket comes as UV_DISCONNECT. Returns NULL on failure. */
struct watch *watch_start(uv_loop_t *loop, int socket, void (*on_socket)(void *context, int events),
                          void (*on_timer)(void *context), void *context);

/* `events` are those of uv_poll_start(); 0 for none. */
void watch_for(struct watch *watch, int events);
void watch_every(struct watch *watch, uint64_t interval_ms);

/* Call this before the socket is closed. No callback comes afterwards. Takes NULL. */
void watch_stop(struct watch *watch);
