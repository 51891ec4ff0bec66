#include "store/mind_record.h"

/* 0 stands for NEVER. */
static void put_time_or_never(struct buffer *record, int64_t time_ms)
{
    wire_put_whole(record, time_ms == NEVER ? 0 : (uint64_t)time_ms + 1);
}

static int64_t get_time(struct wire_reader *record)
{
    uint64_t time_ms = wire_get_whole(record);
    if (time_ms <= INT64_MAX / 2) return (int64_t)time_ms;
    wire_fail(record);
    return 0;
}

static int64_t get_time_or_never(struct wire_reader *record)
{
    int64_t time_ms = get_time(record);
    return time_ms == 0 ? NEVER : time_ms - 1;
}

/* 0 stands for nobody. */
static void put_actor(struct buffer *record, const struct actor *actor)
{
    wire_put_whole(record, actor ? actor->slot + 1 : 0);
}

static struct actor *get_actor(struct wire_reader *record, const struct world *world)
{
    uint32_t number = wire_get_below(record, UINT32_MAX);
    struct actor *actor = number ? world_actor_in(world, number - 1) : NULL;
    if (number && !actor) wire_fail(record);
    return actor;
}

static void put_ref(struct buffer *record, struct actor_ref ref)
{
    wire_put_whole(record, ref.slot);
    wire_put_whole(record, ref.stamp);
}

static struct actor_ref get_ref(struct wire_reader *record)
{
    uint32_t slot = wire_get_below(record, UINT32_MAX);
    return (struct actor_ref){slot, wire_get_below(record, UINT64_MAX)};
}

static void put_refs(struct buffer *record, const actor_refs *refs)
{
    wire_put_whole(record, refs->count);
    LIST_EACH (ref, *refs) put_ref(record, *ref);
}

static void get_refs(struct wire_reader *record, actor_refs *refs)
{
    for (uint32_t left = wire_get_count(record); left > 0; left--) LIST_PUSH(*refs, get_ref(record));
}

void mind_record_write(struct buffer *record, const struct mind *mind)
{
    wire_put_whole(record, mind->action);
    wire_put_whole(record, mind->reason);
    put_actor(record, mind->target);
    wire_put_number(record, mind->weight);
    wire_put_whole(record, (uint64_t)mind->since_ms);
    if (mind->action == ACTION_SEARCH) wire_put_vector(record, mind->search_point);
    wire_put_whole(record, mind->shielding);
    wire_put_whole(record, mind->stay);
    wire_put_whole(record, (uint64_t)mind->truce_end_ms);
    wire_put_whole(record, (uint64_t)mind->ready_ms);
    wire_put_whole(record, (uint64_t)mind->attack_end_ms);
    put_time_or_never(record, mind->hit_ms);
    put_time_or_never(record, mind->sight_deadline_ms);

    wire_put_whole(record, mind->opponents.count);
    LIST_EACH (opponent, mind->opponents) {
        put_actor(record, opponent->actor);
        wire_put_number(record, opponent->threat);
        wire_put_whole(record, (uint64_t)opponent->seen_ms);
        wire_put_vector(record, opponent->seen_at);
    }
    put_refs(record, &mind->aware_of);
    put_refs(record, &mind->greeted);
    wire_put_whole(record, mind->sights.count);
    LIST_EACH (report, mind->sights) {
        put_ref(record, report->target);
        wire_put_whole(record, report->clear);
    }
}

bool mind_record_read(struct wire_reader record, struct mind *mind, const struct world *world)
{
    mind->action = (uint8_t)wire_get_below(&record, ACTION_COUNT);
    mind->reason = (uint8_t)wire_get_below(&record, REASON_COUNT);
    mind->target = get_actor(&record, world);
    mind->weight = wire_get_number(&record);
    mind->since_ms = get_time(&record);
    if (mind->action == ACTION_SEARCH) mind->search_point = wire_get_vector(&record);
    mind->shielding = wire_get_whole(&record);
    mind->stay = wire_get_below(&record, UINT64_MAX);
    mind->truce_end_ms = get_time(&record);
    mind->ready_ms = get_time(&record);
    mind->attack_end_ms = get_time(&record);
    mind->hit_ms = get_time_or_never(&record);
    mind->sight_deadline_ms = get_time_or_never(&record);

    for (uint32_t left = wire_get_count(&record); left > 0; left--) {
        struct opponent opponent = {.actor = get_actor(&record, world)};
        if (!opponent.actor) return false;
        opponent.threat = wire_get_number(&record);
        opponent.seen_ms = get_time(&record);
        opponent.seen_at = wire_get_vector(&record);
        LIST_PUSH(mind->opponents, opponent);
    }
    get_refs(&record, &mind->aware_of);
    get_refs(&record, &mind->greeted);
    for (uint32_t left = wire_get_count(&record); left > 0; left--) {
        struct sight_report report = {.target = get_ref(&record)};
        report.clear = wire_get_whole(&record);
        LIST_PUSH(mind->sights, report);
    }
    return !record.failed && record.left == 0;
}
