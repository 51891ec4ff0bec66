/* The stored answer to an update that had a key. One that is read must be one that an update could get. */
#include "api/http/query.h"
#include "api/json/encode_events.h"
#include "api/json/json_out.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

static void promise_ids(struct texts ids)
{
    for (uint32_t i = 0; i < ids.count; i++) promise_id(ids.items[i]);
}

static void promise_filter(struct texts filter)
{
    for (uint32_t i = 0; i < filter.count; i++) {
        if (*filter.items[i]) promise_id(filter.items[i]);
        PROMISE(texts_admit(filter, filter.items[i]), "a filter stops its own value \"%s\"", filter.items[i]);
    }
}

static void promise_round_trip(const struct update_result *result, struct arena *arena)
{
    struct buffer first = {0};
    struct buffer second = {0};
    struct update_result again = {0};
    update_result_write(&first, result);
    PROMISE(update_result_read(wire_reader(first.bytes, first.length), &again, arena),
            "an answer can't be read back");
    update_result_write(&second, &again);
    promise_same(&second, &first, "an answer came back changed");
    buffer_free(&first);
    buffer_free(&second);
}

static void promise_answer(const struct update_result *result)
{
    PROMISE(result->time_ms >= 0 && result->from <= result->to, "an answer runs backwards");
    PROMISE(result->filter.types < 1U << EVENT_TYPE_COUNT, "an answer has an unknown type of event");
    promise_filter(result->filter.actors);
    promise_filter(result->filter.spaces);
    promise_filter(result->filter.authorities);
    promise_ids(result->unknown);
    promise_ids(result->denied);

    struct buffer reply = {0};
    out_object(&reply, NULL);
    encode_skipped(&reply, result);
    out_object_end(&reply);
    promise_json(&reply);
    buffer_free(&reply);
}

static bool accepts(const char *bytes, size_t length)
{
    struct arena arena = {0};
    struct update_result result = {0};
    bool accepted = update_result_read(wire_reader(bytes, length), &result, &arena);
    if (accepted) {
        promise_answer(&result);
        promise_round_trip(&result, &arena);
    }
    arena_free(&arena);
    return accepted;
}

static void samples(sample_taker *take, void *context)
{
    const char *items[] = {"", "guard", "thief"};
    struct texts ids = {items + 1, 2};
    struct update_result result = {1500,         3, 200, DEFAULT_PAGE_LIMIT, {5, ids, ids, {items, 3}}, ids,
                                   .denied = ids};
    struct buffer record = {0};
    update_result_write(&record, &result);
    take(context, record.bytes, record.length);
    buffer_free(&record);
}

const struct target receipt_target = {"receipt", accepts, samples};
