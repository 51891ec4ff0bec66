/* What the game's reports do. */
#pragma once

#include "sim/update.h"

/* When in an update a report is applied. */
enum report_turn {
    TURN_LAST,
    TURN_FIRST,        /* of those that come after the removals */
    TURN_WITH_CHANGES, /* to actors */
};

/* A type of report. */
struct report_form {
    const char *name;
    const char *what;            /* as in "a hit report" */
    unsigned required, optional; /* its keys, beside the type */
    /* An optional actor is NULL if it is not named or is missing. If a required one is missing, the report is
     * not applied. */
    void (*apply)(struct world *world, const struct report *report, struct actor *actor,
                  struct actor *target);
    /* Optional: checks its keys against each other. */
    bool (*check)(const struct report *report, struct error *error);

    enum report_turn turn;
    bool writes_actor;   /* and so is denied to a client without authority over that */
    bool adds_to_memory; /* and so is refused when memory has run out */
};

extern const struct report_form report_forms[REPORT_TYPE_COUNT];

/* By `enum report_key`. */
extern const struct field_table report_fields;
