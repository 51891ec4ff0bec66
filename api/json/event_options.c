#include "api/json/event_options.h"

#include "api/json/cursor.h"

#include <jansson.h>

static const char *const names[OPTION_COUNT] = {EVENT_OPTION_NAMES};

bool event_option_after(const char *text, struct event_query *events, struct error *error)
{
    events->start = strcmp(text, "0") == 0 ? EVENTS_FROM_OLDEST : EVENTS_FROM_CURSOR;
    return events->start == EVENTS_FROM_OLDEST || cursor_from_text(text, &events->cursor) ||
           fail(error, ERROR_BAD_REQUEST,
                "after must be the cursor of a reply or an event, or 0 for the oldest event kept, not "
                "\"%.60s\"",
                text);
}

static bool set_option(struct decoder *decoder, enum event_option option, struct texts values,
                       struct event_query *events)
{
    const char *name = names[option];
    if (option <= OPTION_LIMIT && values.count > 1)
        return fail(decoder->error, ERROR_BAD_REQUEST, "the option %s is given twice", name);

    switch (option) {
    case OPTION_AFTER: return event_option_after(values.items[0], events, decoder->error);
    case OPTION_LIMIT: return limit_from_text(values.items[0], &events->limit, decoder->error);
    case OPTION_TYPE:
        return filter_of_choices(decoder, &(struct field){name, CHOICES(event_forms)}, values,
                                 &events->filter.types);
    case OPTION_ACTOR: return filter_of_ids(decoder, name, values, &events->filter.actors);
    case OPTION_SPACE: return filter_of_ids(decoder, name, values, &events->filter.spaces);
    default: return filter_of_ids(decoder, name, values, &events->filter.authorities);
    }
}

bool event_options_from_query(const struct query *query, struct event_query *events)
{
    *events = (struct event_query){.limit = DEFAULT_PAGE_LIMIT};
    for (enum event_option option = 0; query->count > 0 && option < OPTION_COUNT; option++) {
        struct texts values = query_all(query, names[option]);
        if (values.count > 0 && !set_option(query->decoder, option, values, events)) return false;
    }
    return true;
}

/* A filter may have a list of values, or just one. */
bool event_option_from_json(struct decoder *decoder, enum event_option option, json_t *json,
                            struct event_query *events)
{
    bool is_single = option <= OPTION_LIMIT || json_is_string(json) || json_is_number(json);
    struct texts values = {.count = 1};
    if (!is_single && !decode_list(decoder, json, names[option], &values.count)) return false;
    values.items = arena_allocate(decoder->arena, values.count, sizeof *values.items);
    for (uint32_t i = 0; i < values.count; i++)
        if (!decode_text(decoder, is_single ? json : json_array_get(json, i), names[option],
                         &values.items[i]))
            return is_single ? false : fail_at(decoder->error, i);
    return set_option(decoder, option, values, events);
}
