#include "api/archive/flat_event.h"

#include <jansson.h>

static const char *text_of(json_t *value)
{
    return json_is_boolean(value) ? json_is_true(value) ? "true" : "false" : json_string_value(value);
}

/* The items of a list are separated by tabs, which no id has. */
static bool decode_member(struct decoder *decoder, json_t *value, struct flat_member *member)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (text_of(item))
            size += strlen(text_of(item)) + 1;
        else if (json_is_number(item) && member->number_count < AXIS_COUNT)
            member->numbers[member->number_count++] = json_number_value(item);
        else
            return fail(
                decoder->error, ERROR_INVALID_VALUE,
                "no event has such a value; each is text, a number, a flag, a point or a list of ids");
    }
    char *end = arena_allocate(decoder->arena, size, 1);
    member->text = end;
    for (size_t i = 0; i < count; i++) {
        const char *text = text_of(json_is_array(value) ? json_array_get(value, i) : value);
        if (text) end = stpcpy(stpcpy(end, end > member->text ? "\t" : ""), text);
    }
    return true;
}

bool flat_event_decode(struct decoder *decoder, json_t *json, void *item)
{
    struct arena *arena = decoder->arena;
    const char *actor = json_string_value(json_object_get(json, "actor"));
    const char *type = json_string_value(json_object_get(json, "type"));
    if (!actor || !type)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "an event must be an object with a \"type\" and an \"actor\", as strings");

    struct flat_event *event = item;
    json_t *time = json_object_get(json, "time");
    *event = (struct flat_event){
        arena_text(arena, actor), arena_text(arena, type), time ? json_number_value(time) : NAN,
        .members = arena_allocate(arena, json_object_size(json), sizeof *event->members)};
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (strcmp(key, "seq") == 0 || strcmp(key, "cursor") == 0 || json_is_null(value)) continue;
        struct flat_member *member = &event->members[event->member_count++];
        member->key = arena_text(arena, key);
        if (!decode_member(decoder, value, member)) return fail_in(decoder->error, key);
    }
    return true;
}

struct flat_event flat_event_copy(const struct flat_event *event, struct arena *arena)
{
    struct flat_event copy = *event;
    copy.actor = arena_text(arena, event->actor);
    copy.type = arena_text(arena, event->type);
    copy.members = arena_allocate(arena, event->member_count, sizeof *copy.members);
    for (unsigned i = 0; i < event->member_count; i++) {
        copy.members[i] = event->members[i];
        copy.members[i].key = arena_text(arena, event->members[i].key);
        copy.members[i].text = arena_text(arena, event->members[i].text);
    }
    return copy;
}

static bool has_member(const struct flat_event *event, const struct flat_member *wanted, double tolerance)
{
    const struct flat_member *member = event->members;
    while (member < event->members + event->member_count && strcmp(member->key, wanted->key) != 0) member++;
    if (member == event->members + event->member_count || member->number_count != wanted->number_count)
        return false;
    for (unsigned i = 0; i < member->number_count; i++)
        if (fabs(member->numbers[i] - wanted->numbers[i]) > tolerance * fmax(1, fabs(wanted->numbers[i])))
            return false;
    return strcmp(member->text, wanted->text) == 0;
}

bool flat_event_matches(const struct flat_event *expected, const struct flat_event *made, double tolerance)
{
    for (unsigned i = 0; i < expected->member_count; i++)
        if (!has_member(made, &expected->members[i], tolerance)) return false;
    return true;
}

static void describe_value(struct buffer *out, const struct flat_member *member)
{
    for (unsigned i = 0; i < member->number_count; i++)
        buffer_printf(out, "%s%.15g", i > 0 ? "," : "", member->numbers[i]);
    for (const char *letter = member->text; *letter; letter++)
        buffer_add_byte(out, *letter == '\t' ? ',' : (uint8_t)*letter);
}

void flat_event_describe(struct buffer *out, const struct flat_event *event)
{
    static const char *const printed_first[] = {"time", "actor", "type", NULL};
    if (!isnan(event->time)) buffer_printf(out, "%.3f s  ", event->time);
    buffer_printf(out, "%s  %s:", event->actor, event->type);
    for (const struct flat_member *member = event->members; member < event->members + event->member_count;
         member++) {
        bool is_usual = strcmp(member->key, "space") == 0 && strcmp(member->text, "main") == 0;
        if (is_usual || text_find_loosely(printed_first, member->key) >= 0 ||
            (!*member->text && member->number_count == 0))
            continue;
        buffer_add_byte(out, ' ');
        if (strcmp(member->key, event->type) != 0) buffer_printf(out, "%s=", member->key);
        describe_value(out, member);
    }
}
