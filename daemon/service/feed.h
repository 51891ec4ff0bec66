/* Reading a world's events from some place on, through a filter. */
#pragma once

#include "base/error.h"
#include "sim/event_log.h"

enum feed_start { FEED_FROM_NOW, FEED_FROM_OLDEST, FEED_FROM_CURSOR };

/* Which events a caller wants. It owns nothing. */
struct event_query {
    enum feed_start start;
    struct cursor cursor;
    uint32_t limit;
    struct event_filter filter;
};

/* The place where the query starts, `now` being the place that FEED_FROM_NOW stands for. */
bool feed_locate(const struct event_log *log, const struct event_query *query, uint64_t now, uint64_t *seq,
                 struct error *error);

/* The events after `seq`, up to and including `end`. Good until the world next changes. */
struct feed {
    const struct event_log *log;
    const struct event_filter *filter;
    uint64_t seq, end;
};

/* Moves past the events that the filter stops. Returns whether one that it passes stands at `seq + 1`. */
bool feed_seek(struct feed *feed);

bool feed_fail_expired(struct error *error);
