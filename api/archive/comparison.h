/* Comparing the events that a file has with those that its replay makes, and printing how they differ. */
#pragma once

#include "api/json/decode.h"
#include "base/list.h"
#include "sim/event.h"

#include <stdio.h>

/* Events are compared as JSON, because one from a file may leave keys out. */
struct compared_event {
    json_t *json;   /* owned; without `seq` and `cursor` */
    uint32_t order; /* keeps a sort stable */
};
typedef LIST(struct compared_event) compared_events;

/* Set the first two members and zero the rest. */
struct comparison {
    FILE *out;
    double tolerance;       /* by which numbers may differ; relative above 1 */
    const char *heading;    /* printed before the next difference, if not NULL */
    const char *line_start; /* printed before each line, to clear it on a terminal; may be NULL */

    uint64_t expected_count, made_count;
    uint64_t differences, different_actions;

    compared_events expected, made;
    struct buffer text;
};

/* Copies the event. Fails if it has not the form of one. */
bool comparison_add_expected(struct comparison *comparison, json_t *event, struct error *error);
void comparison_add_made(struct comparison *comparison, const struct event *event);

/* Compares the events that have been added since the last call, and forgets them. */
void comparison_run(struct comparison *comparison);

void comparison_free(struct comparison *comparison);
