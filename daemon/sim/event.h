/* What a world tells its subscribers, and the compact record that it is kept as, in memory and on disk. */
#pragma once

#include "base/field.h"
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
    EVENT_WOKE,
    EVENT_FOUND_BODY,
    EVENT_CRIME,
    EVENT_RESET,
    EVENT_PATH,
    EVENT_ARRIVED,
    EVENT_ENTERED,
    EVENT_EFFECT_ENDED,
    EVENT_ACTIVITY,
    EVENT_WAYPOINT,
    EVENT_FELL_ASLEEP,
    EVENT_TYPE_COUNT
};

/* The traits of an event's key. */
enum {
    MAY_BE_EMPTY = 1 << 0,
    ONLY_WITH_AN_ACTION = 1 << 1,
    ONLY_STANDING = 1 << 2,
    /* A name, number or flag that the event has unless it is NULL, empty or zero. A record that lacks it
       takes no room for it, so it can be added to a type that has been stored before. */
    ONLY_IF_SET = 1 << 3,
};

enum { MAX_EVENT_KEYS = 8 };

/* A type of event, with the keys that it has beside those of every event. Each list ends with NULL. */
struct event_form {
    const char *name;
    const struct field *keys[MAX_EVENT_KEYS + 1];
    const struct field *stored[MAX_EVENT_KEYS + 1]; /* where its record has others, or another order */
};

extern const struct event_form event_forms[EVENT_TYPE_COUNT];

/* An event owns none of its strings. A string that does not apply is "", or NULL if it is ONLY_IF_SET. */
struct event {
    uint64_t seq;
    int64_t time_ms;
    enum event_type type;
    const char *actor, *space, *authority;

    /* Its form says which of these it has. */
    uint8_t action, reason;
    bool missile, shielding, expired, resumed;
    uint8_t field;
    const char *target, *previous, *crime, *victim;
    const char *behaviour, *ability, *source, *activity, *to_space;
    double weight, bounty, speed, range, amount;
    struct vec3 point, facing;
    int64_t delay_ms;
    struct packed_ids noticed, lost, targets, witnesses, points;
};

static inline bool event_has_set(const struct event *event, const struct field *key)
{
    union value value = field_get(key, event);
    return key->type == FIELD_NAME   ? value.name && *value.name
           : key->type == FIELD_FLAG ? value.flag
                                     : value.number != 0;
}

static inline bool event_has_key(const struct event *event, const struct field *key)
{
    if (key->traits & ONLY_IF_SET) return event_has_set(event, key);
    if (key->traits & ONLY_STANDING) return event->speed == 0;
    return !(key->traits & ONLY_WITH_AN_ACTION) || event->action != ACTION_NONE;
}

/* `seq` is no part of the record: it follows from where the record stands. */
void event_write(struct buffer *record, const struct event *event);
void event_read(struct wire_reader *record, struct event *event);

/* For an event from storage. event_read() does not check this, as it also serves every subscriber. */
bool event_has_sound_ids(const struct event *event);

/* An empty set or list lets everything through. The lists are sorted. */
struct event_filter {
    unsigned types; /* one bit for each */
    struct texts actors, spaces, authorities;
};

bool event_filter_is_empty(const struct event_filter *filter);
bool event_filter_passes(const struct event_filter *filter, const struct event *event);
