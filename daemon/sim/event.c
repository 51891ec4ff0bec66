#include "sim/event.h"

#include <stdlib.h>

const char *const event_type_names[EVENT_TYPE_COUNT + 1] = {
    [EVENT_ACTION] = "action",           [EVENT_ATTACK] = "attack",
    [EVENT_AWARENESS] = "awareness",     [EVENT_STORM] = "storm",
    [EVENT_REMOVED] = "removed",         [EVENT_AUTHORITY] = "authority",
    [EVENT_SIGHT_QUERY] = "sight_query",
};

/* The most that an event takes beside its lists: five ids and eight other values. */
#define EVENT_ROOM (5 * ((size_t)ID_MAX_BYTES + 1) + 8 * WIRE_WHOLE_ROOM)

static char *store_ids(char *end, struct packed_ids ids)
{
    end = wire_store_whole(end, ids.length);
    return ids.length ? mempcpy(end, ids.bytes, ids.length) : end;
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
    char *end = buffer_reserve(record, EVENT_ROOM + event->noticed.length + event->lost.length +
                                           event->targets.length);
    end = wire_store_whole(end, event->type);
    end = wire_store_whole(end, (uint64_t)event->time_ms);
    end = wire_store_text(end, event->actor);
    end = wire_store_text(end, event->space);
    end = wire_store_text(end, event->authority);

    switch (event->type) {
    case EVENT_ACTION:
        end = wire_store_whole(end, event->action);
        end = wire_store_whole(end, event->reason);
        if (event->action == ACTION_NONE) break;
        end = wire_store_text(end, event->target);
        end = wire_store_number(end, event->weight);
        end = wire_store_vector(end, event->point);
        break;
    case EVENT_ATTACK:
        end = wire_store_text(end, event->target);
        end = wire_store_whole(end, event->missile);
        end = wire_store_whole(end, (uint64_t)event->delay_ms);
        break;
    case EVENT_AWARENESS:
        end = store_ids(end, event->noticed);
        end = store_ids(end, event->lost);
        break;
    case EVENT_STORM: end = wire_store_whole(end, event->shielding); break;
    case EVENT_REMOVED: end = wire_store_whole(end, event->expired); break;
    case EVENT_AUTHORITY:
        end = wire_store_text(end, event->previous);
        end = wire_store_whole(end, event->action);
        end = wire_store_text(end, event->target);
        break;
    case EVENT_SIGHT_QUERY: end = store_ids(end, event->targets); break;
    case EVENT_TYPE_COUNT: abort();
    }
    buffer_end_at(record, end);
}

static const char *get_id(struct wire_reader *record)
{
    const char *id = wire_get_text(record);
    if (!*id || record->next - id <= ID_MAX_BYTES + 1) return id;
    wire_fail(record);
    return "";
}

void event_read(struct wire_reader *record, struct event *event)
{
    *event = (struct event){.target = "", .previous = ""};
    event->type = wire_get_below(record, EVENT_TYPE_COUNT);
    event->time_ms = wire_get_time(record);
    event->actor = get_id(record);
    event->space = get_id(record);
    event->authority = get_id(record);

    switch (event->type) {
    case EVENT_ACTION:
        event->action = wire_get_below(record, ACTION_COUNT);
        event->reason = wire_get_below(record, REASON_COUNT);
        if (event->action == ACTION_NONE) break;
        event->target = get_id(record);
        event->weight = wire_get_finite(record);
        event->point = wire_get_vector(record);
        break;
    case EVENT_ATTACK:
        event->target = get_id(record);
        event->missile = wire_get_whole(record);
        event->delay_ms = wire_get_time(record);
        break;
    case EVENT_AWARENESS:
        event->noticed = get_ids(record);
        event->lost = get_ids(record);
        break;
    case EVENT_STORM: event->shielding = wire_get_whole(record); break;
    case EVENT_REMOVED: event->expired = wire_get_whole(record); break;
    case EVENT_AUTHORITY:
        event->previous = get_id(record);
        event->action = wire_get_below(record, ACTION_COUNT);
        event->target = get_id(record);
        break;
    case EVENT_SIGHT_QUERY: event->targets = get_ids(record); break;
    case EVENT_TYPE_COUNT: abort();
    }
}

static bool is_id_or_none(const char *text)
{
    return !*text || !text_id_fault(text);
}

static bool are_ids(struct packed_ids ids)
{
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1)
        if (text_id_fault(ids.bytes + at)) return false;
    return true;
}

bool event_has_sound_ids(const struct event *event)
{
    return !text_id_fault(event->actor) && !text_id_fault(event->space) && is_id_or_none(event->authority) &&
           is_id_or_none(event->previous) && is_id_or_none(event->target) &&
           (event->type != EVENT_ATTACK || *event->target) && are_ids(event->noticed) &&
           are_ids(event->lost) && are_ids(event->targets);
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
