/* The copies of worlds on which reads of the past run; see past.h.
 *
 * A copy is rebuilt from its world's recording, in slices on libuv's pool. It is kept for a while, since one
 * question about a moment is mostly followed by more. */
#pragma once

#include "api/http/request.h"
#include "service/recording.h"

/* A request, on its way to the past. */
struct visit {
    struct job job; /* which asks the world about its recording */
    struct request *request;
    int64_t at_ms;
    struct stored_recording recording;
    struct environment *env;
    bool has_arrived, is_answered;
    struct queue_link link;
};

/* Queues the visit at the copy of its recording, which runs the request's job and finishes it. If it can't,
 * the reason is in the visit's own job. */
bool past_copies_admit(struct visit *visit);

/* For a server that is stopping. Once it has no offloads, the copies are gone. */
void past_copies_stop(struct server *server);
