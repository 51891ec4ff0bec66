#include "api/watch.h"

#include <stdlib.h>

struct watch {
    uv_poll_t poll;
    uv_timer_t timer;
    int open_handles;
    int events;
    void (*on_socket)(void *context, int events);
    void (*on_timer)(void *context);
    void *context;
};

struct watch *watch_start(uv_loop_t *loop, int socket, void (*on_socket)(void *context, int events),
                          void (*on_timer)(void *context), void *context)
{
    struct watch *watch = malloc(sizeof *watch);
    if (!watch) return NULL;
    *watch =
        (struct watch){.open_handles = 2, .on_socket = on_socket, .on_timer = on_timer, .context = context};
    if (uv_poll_init_socket(loop, &watch->poll, socket) != 0) {
        free(watch);
        return NULL;
    }
    uv_timer_init(loop, &watch->timer);
    watch->poll.data = watch->timer.data = watch;
    return watch;
}

static void poll_fired(uv_poll_t *handle, int status, int events)
{
    struct watch *watch = handle->data;
    watch->on_socket(watch->context, status < 0 ? UV_DISCONNECT : events);
}

void watch_for(struct watch *watch, int events)
{
    if (events != watch->events) uv_poll_start(&watch->poll, events, poll_fired);
    watch->events = events;
}

static void timer_fired(uv_timer_t *handle)
{
    struct watch *watch = handle->data;
    watch->on_timer(watch->context);
}

void watch_every(struct watch *watch, uint64_t interval_ms)
{
    uv_timer_start(&watch->timer, timer_fired, interval_ms, interval_ms);
}

static void on_closed(uv_handle_t *handle)
{
    struct watch *watch = handle->data;
    if (--watch->open_handles == 0) free(watch);
}

void watch_stop(struct watch *watch)
{
    if (!watch) return;
    uv_close((uv_handle_t *)&watch->poll, on_closed);
    uv_close((uv_handle_t *)&watch->timer, on_closed);
}
