/* The options that choose events, which may stand in a query or in an update's body. */
#pragma once

#include "api/http/query.h"
#include "service/event_query.h"

enum event_option {
    OPTION_AFTER,
    OPTION_LIMIT,
    OPTION_TYPE,
    OPTION_ACTOR,
    OPTION_SPACE,
    OPTION_AUTHORITY,
    OPTION_COUNT
};
#define EVENT_OPTION_NAMES "after", "limit", "type", "actor", "space", "authority"

/* Starts from the defaults. */
bool event_options_from_query(const struct query *query, struct event_query *events);

/* Each replaces one option. */
bool event_option_from_json(struct decoder *decoder, enum event_option option, json_t *json,
                            struct event_query *events);
bool event_option_after(const char *text, struct event_query *events, struct error *error);
