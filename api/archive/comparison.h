/* Comparing the events that a file has with those that its replay makes, and printing how they differ. */
#pragma once

#include "api/archive/flat_event.h"
#include "base/list.h"
#include "sim/event.h"

#include <stdio.h>

typedef LIST(struct flat_event) flat_events;

/* All zeroes but for the first two members is ready for use. */
struct comparison {
    FILE *out;
    double tolerance;       /* see flat_event.h */
    const char *heading;    /* printed before the next difference, if not NULL */
    const char *line_start; /* printed before each line, to clear it on a terminal; may be NULL */

    uint64_t expected_count, made_count;
    uint64_t differences, different_actions;

    flat_events expected, made;
    struct arena arena;
    struct buffer text;
};

void comparison_expect(struct comparison *comparison, const struct flat_event *events, uint32_t count);
void comparison_observe(struct comparison *comparison, const struct event *event);

/* Compares all that has come since the last call. */
void comparison_settle(struct comparison *comparison);

void comparison_free(struct comparison *comparison);
