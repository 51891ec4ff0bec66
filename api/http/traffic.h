/* What the server has been asked and has refused, for the metrics and the debug log. */
#pragma once

#include "base/error.h"
#include "base/histogram.h"

struct request;

/* More than there are. */
#define MAX_ROUTES 64

struct route_traffic {
    uint64_t requests;
    struct histogram durations;
};

struct traffic {
    struct route_traffic by_route[MAX_ROUTES];
    uint64_t refusals[ERROR_CODE_COUNT]; /* of requests, and of messages on sockets */
};

/* For when its reply is ready to be sent. */
void traffic_note(const struct request *request);
