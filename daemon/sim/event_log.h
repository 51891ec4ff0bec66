/* A world's recent events, and the cursors that name places among them.
 *
 * A place is the `seq` of the last event before it, 0 at the very start. Each event belongs to the epoch in
 * which it was made: a random number, drawn afresh whenever a world is created or loaded. A cursor carries
 * both, so one from a history that has parted from this one does not match. */
#pragma once

#include "base/list.h"
#include "sim/event.h"

struct cursor {
    uint64_t epoch, seq;
};

struct event_log {
    uint64_t oldest, newest; /* of the events kept; oldest is newest + 1 when there are none */
    size_t bytes;
    uint64_t total_bytes; /* with those that have been dropped */

    LIST(struct event_page *) pages;
    LIST(struct cursor) epochs; /* each with the first place that belongs to it */
};

/* Sets up a zeroed log whose next event will be `first`. The place before that belongs to `epoch`. */
void event_log_init(struct event_log *log, uint64_t epoch, uint64_t first);
void event_log_free(struct event_log *log);

/* Events from now on belong to `epoch`. */
void event_log_enter_epoch(struct event_log *log, uint64_t epoch);

void event_log_append(struct event_log *log, const struct event *event);

/* Reads an event that is kept. Its strings are good until the log next changes. */
void event_log_read(const struct event_log *log, uint64_t seq, struct event *event);

/* The records from `first`, a kept event, on to the end of its page. Returns how many that is. */
uint32_t event_log_records(const struct event_log *log, uint64_t first, struct wire_reader *records);

/* Drops the events before `oldest`. */
void event_log_trim(struct event_log *log, uint64_t oldest);

/* The oldest event that would be left if only about `bytes` were kept. */
uint64_t event_log_oldest_within(const struct event_log *log, size_t bytes);

struct cursor event_log_cursor(const struct event_log *log, uint64_t seq);

/* Whether every event after that place is still kept. */
static inline bool event_log_reaches(const struct event_log *log, uint64_t seq)
{
    return seq + 1 >= log->oldest && seq <= log->newest;
}

/* Whether the cursor is of this history, and following it would skip nothing. */
bool event_log_accepts(const struct event_log *log, struct cursor cursor);
