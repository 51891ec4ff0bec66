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

static void promise_round_trip(const struct answer *answer, struct arena *arena)
{
    struct buffer first = {0};
    struct buffer second = {0};
    struct answer again = {0};
    answer_write(&first, answer);
    PROMISE(answer_read(wire_reader(first.bytes, first.length), &again, arena),
            "an answer can't be read back");
    answer_write(&second, &again);
    promise_same(&second, &first, "an answer came back changed");
    buffer_free(&first);
    buffer_free(&second);
}

static void promise_answer(const struct answer *answer)
{
    PROMISE(answer->time_ms >= 0 && answer->from <= answer->to, "an answer runs backwards");
    PROMISE(answer->filter.types < 1U << EVENT_TYPE_COUNT, "an answer has an unknown type of event");
    promise_filter(answer->filter.actors);
    promise_filter(answer->filter.spaces);
    promise_filter(answer->filter.authorities);
    promise_ids(answer->unknown);
    promise_ids(answer->denied);

    struct buffer reply = {0};
    out_object(&reply, NULL);
    encode_skipped(&reply, answer);
    out_object_end(&reply);
    promise_json(&reply);
    buffer_free(&reply);
}

static bool accepts(const char *bytes, size_t length)
{
    struct arena arena = {0};
    struct answer answer = {0};
    bool accepted = answer_read(wire_reader(bytes, length), &answer, &arena);
    if (accepted) {
        promise_answer(&answer);
        promise_round_trip(&answer, &arena);
    }
    arena_free(&arena);
    return accepted;
}

static void samples(sample_taker *take, void *context)
{
    const char *items[] = {"", "guard", "thief"};
    struct texts ids = {items + 1, 2};
    struct answer answer = {1500, 3, 200, DEFAULT_PAGE_LIMIT, {5, ids, ids, {items, 3}}, ids, .denied = ids};
    struct buffer record = {0};
    answer_write(&record, &answer);
    take(context, record.bytes, record.length);
    buffer_free(&record);
}

const struct target receipt_target = {"receipt", accepts, samples};
