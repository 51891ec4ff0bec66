/* An event as the keys and values of its JSON, `seq` and `cursor` aside, so that one from a file need not
 * have them all. */
#pragma once

#include "api/json/decode.h"
#include "base/buffer.h"

/* A key with its numbers, or with what else it holds as text. */
struct fact {
    const char *key, *text;
    double numbers[AXIS_COUNT];
    unsigned number_count;
};

/* It owns nothing. */
struct flat_event {
    const char *actor, *type;
    double time;    /* or NAN */
    uint32_t place; /* for whoever sorts them */
    struct fact *facts;
    unsigned fact_count;
};

item_decoder flat_event_decode;
struct flat_event flat_event_copy(const struct flat_event *event, struct arena *arena);

/* Whether `made` has all that `expected` has. Numbers may differ by `tolerance`, which is relative above 1.
 */
bool flat_event_matches(const struct flat_event *expected, const struct flat_event *made, double tolerance);

/* Appends it as one line for people, without the line's end. */
void flat_event_describe(struct buffer *out, const struct flat_event *event);
