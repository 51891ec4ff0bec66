#include "sim/scan_schedule.h"

#include "base/memory.h"

enum { BUCKET_SIZE = 32 };

struct beat {
    uint32_t phase_ms, slot;
};

struct scan_schedule_bucket {
    LIST(struct beat) beats;
    bool sorted; /* by phase, then by id */
};

static uint32_t phase_of(const struct scan_schedule *schedule, const struct actor *npc)
{
    return (uint32_t)(npc->hash % (uint64_t)schedule->interval_ms);
}

static uint32_t bucket_of(const struct scan_schedule *schedule, int64_t phase_ms)
{
    return (uint32_t)(phase_ms * schedule->bucket_count / schedule->interval_ms);
}

static void file_beat(struct scan_schedule *schedule, struct beat beat)
{
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, beat.phase_ms)];
    LIST_PUSH(bucket->beats, beat);
    bucket->sorted = false;
    schedule->npc_count++;
}

struct refiling {
    const struct scan_schedule *from;
    struct scan_schedule to;
};

static void refile_beats(void *context)
{
    struct refiling *refiling = context;
    for (uint32_t i = 0; i < refiling->from->bucket_count; i++)
        LIST_EACH (beat, refiling->from->buckets[i].beats) {
            struct beat moved = *beat;
            if (refiling->to.interval_ms != refiling->from->interval_ms)
                moved.phase_ms = phase_of(&refiling->to, actor_array_get(refiling->to.actors, beat->slot));
            file_beat(&refiling->to, moved);
        }
}

void scan_schedule_set_interval(struct scan_schedule *schedule, int64_t interval_ms)
{
    int64_t wanted = 1 + 2 * (int64_t)schedule->npc_count / BUCKET_SIZE;
    uint32_t bucket_count = (uint32_t)(wanted < interval_ms ? wanted : interval_ms);
    struct refiling refiling = {
        .from = schedule,
        .to = {schedule->actors, interval_ms, memory_allocate(bucket_count * sizeof *schedule->buckets),
               bucket_count, 0},
    };
    if (!memory_attempt(refile_beats, &refiling)) {
        scan_schedule_free(&refiling.to);
        memory_exhausted();
    }
    scan_schedule_free(schedule);
    *schedule = refiling.to;
}

void scan_schedule_free(struct scan_schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->bucket_count; i++) LIST_FREE(schedule->buckets[i].beats);
    free(schedule->buckets);
    *schedule = (struct scan_schedule){0};
}

void scan_schedule_add(struct scan_schedule *schedule, struct actor *npc)
{
    if (schedule->npc_count / BUCKET_SIZE > schedule->bucket_count &&
        schedule->bucket_count < schedule->interval_ms)
        scan_schedule_set_interval(schedule, schedule->interval_ms);
    file_beat(schedule, (struct beat){phase_of(schedule, npc), npc->slot});
}

void scan_schedule_remove(struct scan_schedule *schedule, const struct actor *npc)
{
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, phase_of(schedule, npc))];
    struct beat *beat = bucket->beats.items;
    while (beat->slot != npc->slot) beat++;
    LIST_REMOVE(bucket->beats, beat);
    schedule->npc_count--;
    if (schedule->npc_count + 1 < schedule->bucket_count)
        scan_schedule_set_interval(schedule, schedule->interval_ms);
}

static int compare_beats(const void *left, const void *right, void *actors)
{
    const struct beat *a = left;
    const struct beat *b = right;
    if (a->phase_ms != b->phase_ms) return COMPARE(a->phase_ms, b->phase_ms);
    return strcmp(actor_array_get(actors, a->slot)->id, actor_array_get(actors, b->slot)->id);
}

/* The index of the bucket's first beat at or after a phase. */
static uint32_t seek(const struct scan_schedule *schedule, struct scan_schedule_bucket *bucket,
                     int64_t phase_ms)
{
    if (!bucket->sorted && bucket->beats.count > 1)
        qsort_r(bucket->beats.items, bucket->beats.count, sizeof(struct beat), compare_beats,
                schedule->actors);
    bucket->sorted = true;

    uint32_t low = 0;
    uint32_t high = bucket->beats.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = bucket->beats.items[middle].phase_ms < phase_ms;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

int64_t scan_schedule_next_ms(struct scan_schedule *schedule, int64_t now_ms)
{
    if (schedule->npc_count == 0) return NEVER;
    int64_t phase_ms = (now_ms + 1) % schedule->interval_ms;
    for (int64_t round_ms = now_ms + 1 - phase_ms;; round_ms += schedule->interval_ms, phase_ms = 0) {
        for (uint32_t i = bucket_of(schedule, phase_ms); i < schedule->bucket_count; i++) {
            struct scan_schedule_bucket *bucket = &schedule->buckets[i];
            uint32_t index = seek(schedule, bucket, phase_ms);
            if (index < bucket->beats.count) return round_ms + bucket->beats.items[index].phase_ms;
        }
    }
}

int64_t scan_schedule_next_ms_of(const struct scan_schedule *schedule, const struct actor *npc,
                                 int64_t now_ms)
{
    int64_t due_ms = now_ms - now_ms % schedule->interval_ms + phase_of(schedule, npc);
    return due_ms > now_ms ? due_ms : due_ms + schedule->interval_ms;
}

void scan_schedule_collect(struct scan_schedule *schedule, int64_t now_ms, actor_list *due)
{
    int64_t phase_ms = now_ms % schedule->interval_ms;
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, phase_ms)];
    for (uint32_t i = seek(schedule, bucket, phase_ms); i < bucket->beats.count; i++) {
        if (bucket->beats.items[i].phase_ms != phase_ms) break;
        LIST_PUSH(*due, actor_array_get(schedule->actors, bucket->beats.items[i].slot));
    }
}
