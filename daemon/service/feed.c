#include "service/feed.h"

bool feed_fail_expired(struct error *error)
{
    return fail(
        error, ERROR_CURSOR_EXPIRED,
        "the events after this cursor are no longer kept, or it is from another history of this world;"
        " list the actors, then follow on from the first page's cursor");
}

bool feed_locate(const struct event_log *log, const struct event_query *query, uint64_t now, uint64_t *seq,
                 struct error *error)
{
    switch (query->start) {
    case FEED_FROM_NOW: *seq = now; return true;
    case FEED_FROM_OLDEST: *seq = log->oldest - 1; return true;
    case FEED_FROM_CURSOR: break;
    }
    *seq = query->cursor.seq;
    return event_log_accepts(log, query->cursor) || feed_fail_expired(error);
}

bool feed_seek(struct feed *feed)
{
    if (event_filter_is_empty(feed->filter)) return feed->seq < feed->end;
    for (; feed->seq < feed->end; feed->seq++) {
        struct event event;
        event_log_read(feed->log, feed->seq + 1, &event);
        if (event_filter_passes(feed->filter, &event)) return true;
    }
    return false;
}
