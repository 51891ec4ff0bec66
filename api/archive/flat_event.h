/* An event as the members of its JSON, without `seq` and `cursor`. Replay compares events in this form,
 * because one from a file may leave members out. */
#pragma once

#include "api/json/decode.h"
#include "base/buffer.h"

/* A key and its value: up to three numbers, or else text. Flags and lists of ids are held as text. */
struct flat_member {
    const char *key, *text;
    double numbers[AXIS_COUNT];
    unsigned number_count;
};

/* Its strings and members are in the arena that it was decoded or copied into. */
struct flat_event {
    const char *actor, *type;
    double time;    /* or NAN */
    uint32_t order; /* keeps a sort stable */
    struct flat_member *members;
    unsigned member_count;
};

item_decoder flat_event_decode;
struct flat_event flat_event_copy(const struct flat_event *event, struct arena *arena);

/* Whether `made` has all that `expected` has. Numbers may differ by `tolerance` (relative above 1). */
bool flat_event_matches(const struct flat_event *expected, const struct flat_event *made, double tolerance);

/* Appends it as one line for people, without the line's end. */
void flat_event_describe(struct buffer *out, const struct flat_event *event);
