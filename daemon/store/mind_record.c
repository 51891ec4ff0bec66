#include "store/mind_record.h"

/* 0 stands for NEVER. */
static char *store_time_or_never(char *end, int64_t time_ms)
{
    return wire_store_whole(end, time_ms == NEVER ? 0 : (uint64_t)time_ms + 1);
}

static int64_t get_time_or_never(struct wire_reader *record)
{
    int64_t time_ms = wire_get_time(record);
    return time_ms == 0 ? NEVER : time_ms - 1;
}

/* 0 stands for nobody. */
static char *store_actor(char *end, const struct actor *actor)
{
    return wire_store_whole(end, actor ? actor->slot + 1 : 0);
}

static struct actor *get_actor(struct wire_reader *record, const struct world *world)
{
    uint32_t number = wire_get_below(record, UINT32_MAX);
    struct actor *actor = number ? world_actor_in(world, number - 1) : NULL;
    if (number && !actor) wire_fail(record);
    return actor;
}

static char *store_ref(char *end, struct actor_ref ref)
{
    return wire_store_whole(wire_store_whole(end, ref.slot), ref.stamp);
}

static struct actor_ref get_ref(struct wire_reader *record)
{
    uint32_t slot = wire_get_below(record, UINT32_MAX);
    return (struct actor_ref){slot, wire_get_below(record, UINT64_MAX)};
}

static inline char *store_refs(char *end, const actor_refs *refs)
{
    end = wire_store_whole(end, refs->count);
    LIST_EACH (ref, *refs) end = store_ref(end, *ref);
    return end;
}

static void get_refs(struct wire_reader *record, actor_refs *refs)
{
    for (uint32_t left = wire_get_count(record); left > 0; left--) LIST_PUSH(*refs, get_ref(record));
}

/* No value takes more than a whole can. */
static size_t room_for(const struct mind *mind)
{
    size_t values = 19 + 6 * (size_t)mind->opponents.count + 3 * (size_t)mind->sights.count +
                    2 * ((size_t)mind->aware_of.count + mind->greeted.count);
    return values * WIRE_WHOLE_ROOM;
}

void mind_record_write(struct buffer *record, const struct mind *mind)
{
    char *end = buffer_reserve(record, room_for(mind));
    end = wire_store_whole(end, mind->action);
    end = wire_store_whole(end, mind->reason);
    end = store_actor(end, mind->target);
    end = wire_store_number(end, mind->weight);
    end = wire_store_whole(end, (uint64_t)mind->since_ms);
    if (mind->action == ACTION_SEARCH) end = wire_store_vector(end, mind->search_point);
    end = wire_store_whole(end, mind->shielding);
    end = wire_store_whole(end, mind->stay);
    end = wire_store_whole(end, (uint64_t)mind->truce_end_ms);
    end = wire_store_whole(end, (uint64_t)mind->ready_ms);
    end = wire_store_whole(end, (uint64_t)mind->attack_end_ms);
    end = store_time_or_never(end, mind->hit_ms);
    end = store_time_or_never(end, mind->sight_deadline_ms);

    end = wire_store_whole(end, mind->opponents.count);
    LIST_EACH (opponent, mind->opponents) {
        end = store_actor(end, opponent->actor);
        end = wire_store_number(end, opponent->threat);
        end = wire_store_whole(end, (uint64_t)opponent->seen_ms);
        end = wire_store_vector(end, opponent->seen_at);
    }
    end = store_refs(end, &mind->aware_of);
    end = store_refs(end, &mind->greeted);
    end = wire_store_whole(end, mind->sights.count);
    LIST_EACH (report, mind->sights) {
        end = store_ref(end, report->target);
        end = wire_store_whole(end, report->clear);
    }
    buffer_end_at(record, end);
}

bool mind_record_read(struct wire_reader record, struct mind *mind, const struct world *world)
{
    mind->action = (uint8_t)wire_get_below(&record, ACTION_COUNT);
    mind->reason = (uint8_t)wire_get_below(&record, REASON_COUNT);
    mind->target = get_actor(&record, world);
    mind->weight = wire_get_finite(&record);
    mind->since_ms = wire_get_time(&record);
    if (mind->action == ACTION_SEARCH) mind->search_point = wire_get_vector(&record);
    mind->shielding = wire_get_whole(&record);
    mind->stay = wire_get_below(&record, UINT64_MAX);
    mind->truce_end_ms = wire_get_time(&record);
    mind->ready_ms = wire_get_time(&record);
    mind->attack_end_ms = wire_get_time(&record);
    mind->hit_ms = get_time_or_never(&record);
    mind->sight_deadline_ms = get_time_or_never(&record);

    for (uint32_t left = wire_get_count(&record); left > 0; left--) {
        struct opponent opponent = {.actor = get_actor(&record, world)};
        if (!opponent.actor) return false;
        opponent.threat = wire_get_finite(&record);
        opponent.seen_ms = wire_get_time(&record);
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
