#include "api/archive/comparison.h"

#include "api/json/encode_events.h"

#include <jansson.h>

/* Returns NULL unless the event has a string under that key. */
static const char *text_at(const json_t *event, const char *key)
{
    return json_string_value(json_object_get(event, key));
}

static bool is_list_of_points(const json_t *value)
{
    return json_is_array(json_array_get(value, 0));
}

/* A value is treated as a list of items: a lone one as a list of one, and points as all their numbers.
 * Returns NULL past the last. */
static const json_t *item_at(const json_t *value, size_t index)
{
    if (is_list_of_points(value))
        return json_array_get(json_array_get(value, index / AXIS_COUNT), index % AXIS_COUNT);
    return json_is_array(value) ? json_array_get(value, index) : index == 0 ? value : NULL;
}

/* Returns NULL unless the item is a string or a flag. */
static const char *text_of(const json_t *item)
{
    return json_is_boolean(item) ? json_is_true(item) ? "true" : "false" : json_string_value(item);
}

static void add(compared_events *events, json_t *event)
{
    json_object_del(event, "seq");
    json_object_del(event, "cursor");
    LIST_PUSH(*events, (struct compared_event){event, events->count});
}

static bool check_value(const json_t *value, struct error *error)
{
    bool is_sound = true;
    const json_t *item;
    for (size_t i = 0; is_list_of_points(value) && i < json_array_size(value); i++)
        is_sound &= json_array_size(json_array_get(value, i)) == AXIS_COUNT;
    for (size_t i = 0; !json_is_null(value) && (item = item_at(value, i)); i++)
        is_sound &= text_of(item) || json_is_number(item);
    return is_sound || fail(error, ERROR_INVALID_VALUE,
                            "no event has such a value; each is text, a number, a flag, a point, or a list "
                            "of ids or of points");
}

bool comparison_add_expected(struct comparison *comparison, json_t *event, struct error *error)
{
    if (!text_at(event, "actor") || !text_at(event, "type"))
        return fail(error, ERROR_INVALID_VALUE,
                    "an event must be an object with a \"type\" and an \"actor\", as strings");
    json_t *copy = json_deep_copy(event);
    add(&comparison->expected, copy);
    comparison->expected_count++;
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        if (!check_value(json_object_iter_value(at), error)) return fail_in(error, json_object_iter_key(at));
    return true;
}

/* It is printed and parsed again, so that its numbers are rounded as those in the file were. */
void comparison_add_made(struct comparison *comparison, const struct event *event)
{
    comparison->text.length = 0;
    encode_event(&comparison->text, NULL, event, "");
    add(&comparison->made, json_loads(buffer_text(&comparison->text), 0, NULL));
    comparison->made_count++;
}

static bool items_match(const json_t *wanted, const json_t *got, double tolerance)
{
    double number = json_number_value(wanted);
    if (json_is_number(wanted))
        return json_is_number(got) &&
               fabs(json_number_value(got) - number) <= tolerance * fmax(1, fabs(number));
    return text_of(wanted) && text_of(got) && strcmp(text_of(wanted), text_of(got)) == 0;
}

/* Whether `made` has all that `expected` has. */
static bool events_match(json_t *expected, const json_t *made, double tolerance)
{
    for (void *at = json_object_iter(expected); at; at = json_object_iter_next(expected, at)) {
        const json_t *wanted = json_object_iter_value(at);
        const json_t *got = json_object_get(made, json_object_iter_key(at));
        if (json_is_null(wanted)) continue;
        if (!got) return false;
        for (size_t i = 0; item_at(wanted, i) || item_at(got, i); i++)
            if (!items_match(item_at(wanted, i), item_at(got, i), tolerance)) return false;
    }
    return true;
}

/* Appends " key=a,b". What is empty or usual is left out, and so is a key that is the event's type. */
static void describe_member(struct buffer *out, const json_t *event, const char *key, const json_t *value)
{
    static const char *const printed_first[] = {"time", "actor", "type", NULL};
    const char *text = json_string_value(value);
    bool is_empty = json_is_null(value) || !item_at(value, 0) || (text && !*text);
    bool is_usual = text && strcmp(key, "space") == 0 && strcmp(text, "main") == 0;
    if (is_empty || is_usual || text_find_loosely(printed_first, key) >= 0) return;

    buffer_add_byte(out, ' ');
    if (strcmp(key, text_at(event, "type")) != 0) buffer_printf(out, "%s=", key);
    const json_t *item;
    for (size_t i = 0; (item = item_at(value, i)); i++) {
        if (i > 0) buffer_add_byte(out, is_list_of_points(value) && i % AXIS_COUNT == 0 ? ';' : ',');
        if (json_is_number(item))
            buffer_printf(out, "%.15g", json_number_value(item));
        else
            buffer_add_text(out, text_of(item));
    }
}

static void print_line(struct comparison *comparison)
{
    if (comparison->line_start) fputs(comparison->line_start, comparison->out);
    if (comparison->heading) fprintf(comparison->out, "%s\n", comparison->heading);
    comparison->heading = NULL;
    text_make_printable(buffer_text(&comparison->text));
    fprintf(comparison->out, "%s\n", comparison->text.bytes);
}

static void print_event(struct comparison *comparison, char sign, json_t *event)
{
    struct buffer *out = &comparison->text;
    const json_t *time = json_object_get(event, "time");
    out->length = 0;
    buffer_printf(out, "%c ", sign);
    if (time) buffer_printf(out, "%.3f s  ", json_number_value(time));
    buffer_printf(out, "%s  %s:", text_at(event, "actor"), text_at(event, "type"));
    for (void *at = json_object_iter(event); at; at = json_object_iter_next(event, at))
        describe_member(out, event, json_object_iter_key(at), json_object_iter_value(at));
    print_line(comparison);
}

static int compare_actor_and_type(const json_t *a, const json_t *b)
{
    int order = strcmp(text_at(a, "actor"), text_at(b, "actor"));
    return order ? order : strcmp(text_at(a, "type"), text_at(b, "type"));
}

static int compare_events(const void *left, const void *right)
{
    const struct compared_event *a = left;
    const struct compared_event *b = right;
    int order = compare_actor_and_type(a->json, b->json);
    return order ? order : COMPARE(a->order, b->order);
}

/* Pairs the events of each actor and type in turn, and prints those that find no match. */
static void print_differences(struct comparison *comparison)
{
    LIST_SORT(comparison->expected, compare_events);
    LIST_SORT(comparison->made, compare_events);
    uint64_t before = comparison->differences;
    for (uint32_t e = 0, m = 0; e < comparison->expected.count || m < comparison->made.count;) {
        json_t *expected = e < comparison->expected.count ? comparison->expected.items[e].json : NULL;
        json_t *made = m < comparison->made.count ? comparison->made.items[m].json : NULL;
        int order = !expected ? 1 : !made ? -1 : compare_actor_and_type(expected, made);
        e += order <= 0;
        m += order >= 0;
        if (order == 0 && events_match(expected, made, comparison->tolerance)) continue;
        if (order <= 0) print_event(comparison, '-', expected);
        if (order >= 0) print_event(comparison, '+', made);
        const char *type = text_at(order <= 0 ? expected : made, "type");
        comparison->differences++;
        comparison->different_actions += strcmp(type, event_forms[EVENT_ACTION].name) == 0;
    }
    if (comparison->differences > before || !comparison->made.items) return;
    comparison->differences++;
    comparison->text.length = 0;
    buffer_printf(&comparison->text, "! %.3f s  the same events come in another order",
                  json_number_value(json_object_get(comparison->made.items[0].json, "time")));
    print_line(comparison);
}

static void forget(compared_events *events)
{
    LIST_EACH (event, *events) json_decref(event->json);
    LIST_FREE(*events);
}

void comparison_run(struct comparison *comparison)
{
    bool is_same = comparison->expected.count == comparison->made.count;
    for (uint32_t i = 0; is_same && i < comparison->made.count; i++)
        is_same = events_match(comparison->expected.items[i].json, comparison->made.items[i].json,
                               comparison->tolerance);
    if (!is_same) print_differences(comparison);
    forget(&comparison->expected);
    forget(&comparison->made);
}

void comparison_free(struct comparison *comparison)
{
    forget(&comparison->expected);
    forget(&comparison->made);
    buffer_free(&comparison->text);
}
