/* A subscriber is a place in a world's log, not a queue: one that reads slowly costs nothing and delays
 * nobody. It is shown only events that have been committed. */
#pragma once

#include "service/runner.h"

struct subscriber {
    const char *client;
    const struct event_filter *filter;
    uint64_t seq;
    /* Called when there may be events to read, and when the subscription has ended. It may detach this
     * subscriber, but no other. */
    void (*wake)(struct subscriber *subscriber);

    struct runner *runner; /* NULL unless it is attached */
    struct error end;      /* why it has ended, if it has */
    struct link link;
};

/* Call this from a job's `present`, so that no event can come between what the job saw and `seq`. */
bool subscriber_attach(struct subscriber *subscriber, struct runner *runner, struct error *error);

/* Does nothing to one that is not attached. */
void subscriber_detach(struct subscriber *subscriber);

/* Whether an event is waiting; if so the reader stands before it. The caller then moves `seq` on by what it
 * takes. This is also where a subscriber that has fallen behind the log is ended. */
bool subscriber_poll(struct subscriber *subscriber, struct event_reader *reader);

void subscribers_wake(struct runner *runner);

/* Ends the subscriptions of one client, or with NULL of all. */
void subscribers_end(struct runner *runner, const char *client, const struct error *why);
void subscribers_end_with_world(struct runner *runner);
