#include "api/archive/comparison.h"

#include "api/json/encode_events.h"
#include "api/json/parse.h"

static void add(flat_events *events, struct flat_event event)
{
    event.order = events->count;
    LIST_PUSH(*events, event);
}

void comparison_add_expected(struct comparison *comparison, const struct flat_event *events, uint32_t count)
{
    comparison->expected_count += count;
    for (uint32_t i = 0; i < count; i++)
        add(&comparison->expected, flat_event_copy(&events[i], &comparison->arena));
}

static bool use_made(void *context, json_t *json)
{
    struct comparison *comparison = context;
    struct flat_event event;
    if (!flat_event_decode(&(struct decoder){&comparison->arena, NULL, &(struct error){0}}, json, &event))
        return false;
    add(&comparison->made, event);
    return true;
}

/* It is printed and parsed again, so that its numbers are rounded as those in the file were. */
void comparison_add_made(struct comparison *comparison, const struct event *event)
{
    comparison->made_count++;
    comparison->text.length = 0;
    encode_event(&comparison->text, NULL, event, "");
    if (!parse_json(comparison->text.bytes, comparison->text.length, use_made, comparison,
                    &(struct error){0}))
        memory_exhausted();
}

static void print_line(struct comparison *comparison)
{
    if (comparison->line_start) fputs(comparison->line_start, comparison->out);
    if (comparison->heading) fprintf(comparison->out, "%s\n", comparison->heading);
    comparison->heading = NULL;
    text_make_printable(buffer_text(&comparison->text));
    fprintf(comparison->out, "%s\n", comparison->text.bytes);
}

static void print_event(struct comparison *comparison, char sign, const struct flat_event *event)
{
    comparison->text.length = 0;
    buffer_printf(&comparison->text, "%c ", sign);
    flat_event_describe(&comparison->text, event);
    print_line(comparison);
}

static int compare_actor_and_type(const struct flat_event *a, const struct flat_event *b)
{
    int order = strcmp(a->actor, b->actor);
    return order ? order : strcmp(a->type, b->type);
}

static int compare_events(const void *left, const void *right)
{
    const struct flat_event *a = left;
    const struct flat_event *b = right;
    int order = compare_actor_and_type(a, b);
    return order ? order : COMPARE(a->order, b->order);
}

/* Pairs the events of each actor and type in turn, and prints those that find no match. */
static void print_differences(struct comparison *comparison)
{
    LIST_SORT(comparison->expected, compare_events);
    LIST_SORT(comparison->made, compare_events);
    uint64_t before = comparison->differences;
    for (uint32_t e = 0, m = 0; e < comparison->expected.count || m < comparison->made.count;) {
        const struct flat_event *expected =
            e < comparison->expected.count ? &comparison->expected.items[e] : NULL;
        const struct flat_event *made = m < comparison->made.count ? &comparison->made.items[m] : NULL;
        int order = !expected ? 1 : !made ? -1 : compare_actor_and_type(expected, made);
        e += order <= 0;
        m += order >= 0;
        if (order == 0 && flat_event_matches(expected, made, comparison->tolerance)) continue;
        if (expected && order <= 0) print_event(comparison, '-', expected);
        if (made && order >= 0) print_event(comparison, '+', made);
        const struct flat_event *either = order <= 0 ? expected : made;
        comparison->differences++;
        comparison->different_actions += either && strcmp(either->type, event_forms[EVENT_ACTION].name) == 0;
    }
    if (comparison->differences > before || !comparison->made.items) return;
    comparison->differences++;
    comparison->text.length = 0;
    buffer_printf(&comparison->text, "! %.3f s  the same events come in another order",
                  comparison->made.items[0].time);
    print_line(comparison);
}

void comparison_run(struct comparison *comparison)
{
    bool is_same = comparison->expected.count == comparison->made.count;
    for (uint32_t i = 0; is_same && i < comparison->made.count; i++)
        is_same = flat_event_matches(&comparison->expected.items[i], &comparison->made.items[i],
                                     comparison->tolerance);
    if (!is_same) print_differences(comparison);
    comparison->expected.count = comparison->made.count = 0;
    arena_free(&comparison->arena);
}

void comparison_free(struct comparison *comparison)
{
    LIST_FREE(comparison->expected);
    LIST_FREE(comparison->made);
    arena_free(&comparison->arena);
    buffer_free(&comparison->text);
}
