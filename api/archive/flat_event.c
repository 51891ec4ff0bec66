#include "api/archive/flat_event.h"

#include <jansson.h>

static const char *text_of(json_t *value)
{
    return json_is_boolean(value) ? json_is_true(value) ? "true" : "false" : json_string_value(value);
}

/* The items of a list are parted by tabs, which no id has. */
static bool decode_fact(struct decoder *decoder, json_t *value, struct fact *fact)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (text_of(item))
            size += strlen(text_of(item)) + 1;
        else if (json_is_number(item) && fact->number_count < AXIS_COUNT)
            fact->numbers[fact->number_count++] = json_number_value(item);
        else
            return fail(
                decoder->error, ERROR_INVALID_VALUE,
                "no event has such a value; each is text, a number, a flag, a point or a list of ids");
    }
    char *end = arena_allocate(decoder->arena, size, 1);
    fact->text = end;
    for (size_t i = 0; i < count; i++) {
        const char *text = text_of(json_is_array(value) ? json_array_get(value, i) : value);
        if (text) end = stpcpy(stpcpy(end, end > fact->text ? "\t" : ""), text);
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
        .facts = arena_allocate(arena, json_object_size(json), sizeof *event->facts)};
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (strcmp(key, "seq") == 0 || strcmp(key, "cursor") == 0 || json_is_null(value)) continue;
        struct fact *fact = &event->facts[event->fact_count++];
        fact->key = arena_text(arena, key);
        if (!decode_fact(decoder, value, fact)) return fail_in(decoder->error, key);
    }
    return true;
}

struct flat_event flat_event_copy(const struct flat_event *event, struct arena *arena)
{
    struct flat_event copy = *event;
    copy.actor = arena_text(arena, event->actor);
    copy.type = arena_text(arena, event->type);
    copy.facts = arena_allocate(arena, event->fact_count, sizeof *copy.facts);
    for (unsigned i = 0; i < event->fact_count; i++) {
        copy.facts[i] = event->facts[i];
        copy.facts[i].key = arena_text(arena, event->facts[i].key);
        copy.facts[i].text = arena_text(arena, event->facts[i].text);
    }
    return copy;
}

static bool has_fact(const struct flat_event *event, const struct fact *wanted, double tolerance)
{
    const struct fact *fact = event->facts;
    while (fact < event->facts + event->fact_count && strcmp(fact->key, wanted->key) != 0) fact++;
    if (fact == event->facts + event->fact_count || fact->number_count != wanted->number_count) return false;
    for (unsigned i = 0; i < fact->number_count; i++)
        if (fabs(fact->numbers[i] - wanted->numbers[i]) > tolerance * fmax(1, fabs(wanted->numbers[i])))
            return false;
    return strcmp(fact->text, wanted->text) == 0;
}

bool flat_event_matches(const struct flat_event *expected, const struct flat_event *made, double tolerance)
{
    for (unsigned i = 0; i < expected->fact_count; i++)
        if (!has_fact(made, &expected->facts[i], tolerance)) return false;
    return true;
}

static void describe_value(struct buffer *out, const struct fact *fact)
{
    for (unsigned i = 0; i < fact->number_count; i++)
        buffer_printf(out, "%s%.15g", i > 0 ? "," : "", fact->numbers[i]);
    for (const char *letter = fact->text; *letter; letter++)
        buffer_add_byte(out, *letter == '\t' ? ',' : (uint8_t)*letter);
}

void flat_event_describe(struct buffer *out, const struct flat_event *event)
{
    static const char *const said[] = {"time", "actor", "type", NULL};
    if (!isnan(event->time)) buffer_printf(out, "%.3f s  ", event->time);
    buffer_printf(out, "%s  %s:", event->actor, event->type);
    for (const struct fact *fact = event->facts; fact < event->facts + event->fact_count; fact++) {
        bool is_usual = strcmp(fact->key, "space") == 0 && strcmp(fact->text, "main") == 0;
        if (is_usual || text_find_loosely(said, fact->key) >= 0 || (!*fact->text && fact->number_count == 0))
            continue;
        buffer_add_byte(out, ' ');
        if (strcmp(fact->key, event->type) != 0) buffer_printf(out, "%s=", fact->key);
        describe_value(out, fact);
    }
}
