/* Comparing the events that a file has with those that its replay makes, and printing how they differ. */
#pragma once

#include "api/archive/flat_event.h"
#include "base/list.h"
#include "sim/event.h"

#include <stdio.h>

typedef LIST(struct flat_event) flat_events;

/* Set the first two members and zero the rest. */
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

void comparison_add_expected(struct comparison *comparison, const struct flat_event *events, uint32_t count);
void comparison_add_made(struct comparison *comparison, const struct event *event);

/* Compares the events that have been added since the last call, and forgets them. */
void comparison_run(struct comparison *comparison);

void comparison_free(struct comparison *comparison);
