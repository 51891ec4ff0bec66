#include "sim/event.h"

#include <stdlib.h>

const char *const event_type_names[EVENT_TYPE_COUNT + 1] = {
    [EVENT_ACTION] = "action",           [EVENT_ATTACK] = "attack",
    [EVENT_AWARENESS] = "awareness",     [EVENT_STORM] = "storm",
    [EVENT_REMOVED] = "removed",         [EVENT_AUTHORITY] = "authority",
    [EVENT_SIGHT_QUERY] = "sight_query",
};

static void put_ids(struct buffer *record, struct packed_ids ids)
{
    wire_put_bytes(record, ids.bytes, ids.length);
}

static struct packed_ids get_ids(struct wire_reader *record)
{
    struct wire_reader ids = wire_get_bytes(record);
    if (ids.left == 0 || ids.next[ids.left - 1] == '\0') return (struct packed_ids){ids.next, ids.left};
    wire_fail(record);
    return (struct packed_ids){0};
}

void event_write(struct buffer *record, const struct event *event)
{
    wire_put_whole(record, event->type);
    wire_put_whole(record, (uint64_t)event->time_ms);
    wire_put_text(record, event->actor);
    wire_put_text(record, event->space);
    wire_put_text(record, event->authority);

    switch (event->type) {
    case EVENT_ACTION:
        wire_put_whole(record, event->action);
        wire_put_whole(record, event->reason);
        if (event->action == ACTION_NONE) break;
        wire_put_text(record, event->target);
        wire_put_number(record, event->weight);
        wire_put_vector(record, event->point);
        break;
    case EVENT_ATTACK:
        wire_put_text(record, event->target);
        wire_put_whole(record, event->missile);
        wire_put_whole(record, (uint64_t)event->delay_ms);
        break;
    case EVENT_AWARENESS:
        put_ids(record, event->noticed);
        put_ids(record, event->lost);
        break;
    case EVENT_STORM: wire_put_whole(record, event->shielding); break;
    case EVENT_REMOVED: wire_put_whole(record, event->expired); break;
    case EVENT_AUTHORITY:
        wire_put_text(record, event->previous);
        wire_put_whole(record, event->action);
        wire_put_text(record, event->target);
        break;
    case EVENT_SIGHT_QUERY: put_ids(record, event->targets); break;
    case EVENT_TYPE_COUNT: abort();
    }
}

void event_read(struct wire_reader *record, struct event *event)
{
    *event = (struct event){.target = "", .previous = ""};
    event->type = wire_get_below(record, EVENT_TYPE_COUNT);
    event->time_ms = (int64_t)wire_get_whole(record);
    event->actor = wire_get_text(record);
    event->space = wire_get_text(record);
    event->authority = wire_get_text(record);

    switch (event->type) {
    case EVENT_ACTION:
        event->action = wire_get_below(record, ACTION_COUNT);
        event->reason = wire_get_below(record, REASON_COUNT);
        if (event->action == ACTION_NONE) break;
        event->target = wire_get_text(record);
        event->weight = wire_get_number(record);
        event->point = wire_get_vector(record);
        break;
    case EVENT_ATTACK:
        event->target = wire_get_text(record);
        event->missile = wire_get_whole(record);
        event->delay_ms = (int64_t)wire_get_whole(record);
        break;
    case EVENT_AWARENESS:
        event->noticed = get_ids(record);
        event->lost = get_ids(record);
        break;
    case EVENT_STORM: event->shielding = wire_get_whole(record); break;
    case EVENT_REMOVED: event->expired = wire_get_whole(record); break;
    case EVENT_AUTHORITY:
        event->previous = wire_get_text(record);
        event->action = wire_get_below(record, ACTION_COUNT);
        event->target = wire_get_text(record);
        break;
    case EVENT_SIGHT_QUERY: event->targets = get_ids(record); break;
    case EVENT_TYPE_COUNT: abort();
    }
}

bool event_filter_is_empty(const struct event_filter *filter)
{
    return !filter->types && !filter->actors.count && !filter->spaces.count && !filter->authorities.count;
}

bool event_filter_passes(const struct event_filter *filter, const struct event *event)
{
    if (filter->types && !(filter->types & 1U << event->type)) return false;
    if (!texts_admit(filter->actors, event->actor) || !texts_admit(filter->spaces, event->space))
        return false;
    return texts_admit(filter->authorities, event->authority) ||
           (event->type == EVENT_AUTHORITY && texts_admit(filter->authorities, event->previous));
}
