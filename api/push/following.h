/* What the routes that follow a world's events have in common: their options, a subscriber, and a watch on
 * the socket, since libmicrohttpd does not notice when the client of a suspended connection goes away. */
#pragma once

#include "api/http/request.h"
#include "api/http/watch.h"
#include "service/subscriber.h"

#define MAX_WAIT_SECONDS 60

/* The first member of such a request's `details`. */
struct following {
    struct request *request;
    struct event_query query;
    double wait;
    struct subscriber subscriber;
    struct watch *watch;
};

/* Makes the request's `details`, of `size` bytes, and reads its options. Returns NULL on failure. */
void *following_begin(struct request *request, size_t size, const struct subscription_hooks *hooks,
                      void (*wake)(struct subscriber *subscriber));

/* Lets the header Last-Event-ID win over `after`. */
bool following_resume(struct following *following, struct error *error);

/* Sets the subscriber's place from the options. */
bool following_locate(struct following *following, const struct runner *runner, struct error *error);

/* Locates and attaches the subscriber. */
job_presenter following_present;

/* For a connection that stays open: has the kernel queue little for it. */
void following_limit_backlog(const struct following *following);

/* Watches for the client to hang up, with the timer not yet set. Both callbacks are given the `details`. */
bool following_watch(struct following *following, void (*on_socket)(void *details, int events),
                     void (*on_timer)(void *details));

/* Detaches the subscriber and stops the watch. */
void following_stop(struct following *following);
void following_release(struct request *request);

/* The `details` that a subscriber is part of. */
void *following_of(struct subscriber *subscriber);
