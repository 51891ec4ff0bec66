/* The HTTP server: libmicrohttpd with no threads of its own, driven by the libuv loop. */
#pragma once

#include "api/http/connections.h"
#include "api/http/listener.h"
#include "api/http/traffic.h"
#include "api/json/encode_events.h"
#include "base/link.h"
#include "service/service.h"

struct server {
    struct service *service;
    uint16_t port;
    time_t started;
    struct texts origins; /* see cors.h */
    struct event_printer printer;

    struct connections connections;
    struct map tabs;            /* see buffered.h */
    struct link *subscriptions; /* the requests that wait on events; see request.h */
    struct link *lingering;     /* see linger.h */
    uint32_t open_requests, offloads;
    bool stopping;
    struct traffic traffic;

    struct MHD_Daemon *daemon;
    bool must_run; /* libmicrohttpd has work that no descriptor or timeout of its own would show */
    uv_poll_t poll;
    uv_prepare_t prepare;
    uv_timer_t timer;
};

/* Takes over the listener's socket. Returns NULL on failure. */
struct server *server_start(struct service *service, const struct listener *listener, struct texts origins,
                            struct error *error);

/* Stops accepting, ends the subscriptions, drains the service and sends the last replies. Blocks, briefly.
 * The server is freed when the loop next runs. */
void server_stop(struct server *server);
