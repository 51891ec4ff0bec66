/* What a world tells its subscribers, and the compact record that it is kept as, in memory and on disk. */
#pragma once

#include "base/text.h"
#include "base/wire.h"
#include "rules/verdict.h"

/* These numbers are stored: add new ones at the end. */
enum event_type {
    EVENT_ACTION,
    EVENT_ATTACK,
    EVENT_AWARENESS,
    EVENT_STORM,
    EVENT_REMOVED,
    EVENT_AUTHORITY,
    EVENT_SIGHT_QUERY,
    EVENT_TYPE_COUNT
};

extern const char *const event_type_names[EVENT_TYPE_COUNT + 1];

/* Ids laid end to end, each with its NUL. */
struct packed_ids {
    const char *bytes;
    size_t length;
};

/* An event owns none of its strings. A string that does not apply is "". */
struct event {
    uint64_t seq;
    int64_t time_ms;
    enum event_type type;
    const char *actor, *space, *authority;

    enum action action; /* action, authority */
    const char *target; /* action, attack, authority */
    enum reason reason; /* action */
    double weight;
    struct vec3 point;               /* action, unless that is `none` */
    bool missile;                    /* attack */
    int64_t delay_ms;                /* attack */
    struct packed_ids noticed, lost; /* awareness */
    bool shielding;                  /* storm */
    bool expired;                    /* removed */
    const char *previous;            /* authority */
    struct packed_ids targets;       /* sight_query */
};

/* `seq` is no part of the record: it follows from where the record stands. */
void event_write(struct buffer *record, const struct event *event);
void event_read(struct wire_reader *record, struct event *event);

/* For an event that was read from storage. event_read() leaves this out, as it also serves every subscriber.
 */
bool event_has_sound_ids(const struct event *event);

/* An empty set or list lets everything through. The lists are sorted. */
struct event_filter {
    unsigned types; /* one bit for each */
    struct texts actors, spaces, authorities;
};

bool event_filter_is_empty(const struct event_filter *filter);
bool event_filter_passes(const struct event_filter *filter, const struct event *event);
