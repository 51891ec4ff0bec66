#include "sim/scan_schedule.h"

enum { BUCKET_SIZE = 32 };

struct scan_schedule_bucket {
    LIST(struct scheduled_npc) entries;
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

static void file_entry(struct scan_schedule *schedule, struct scheduled_npc entry)
{
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, entry.phase_ms)];
    LIST_PUSH(bucket->entries, entry);
    bucket->sorted = false;
}

void scan_schedule_set_interval(struct scan_schedule *schedule, int64_t interval_ms)
{
    LIST_RESERVE(schedule->unfiled, schedule->npc_count);
    for (uint32_t i = 0; i < schedule->bucket_count; i++) {
        LIST_EACH (entry, schedule->buckets[i].entries) LIST_PUSH(schedule->unfiled, *entry);
        LIST_FREE(schedule->buckets[i].entries);
        thread_pool_yield();
    }
    bool keeps_phases = interval_ms == schedule->interval_ms;
    uint32_t count = (uint32_t)MIN(1 + 2 * (int64_t)schedule->npc_count / BUCKET_SIZE, interval_ms);
    size_t size = count * sizeof *schedule->buckets;
    schedule->buckets = memset(memory_resize(schedule->buckets, size), 0, size);
    schedule->bucket_count = count;
    schedule->interval_ms = interval_ms;

    LIST_EACH (entry, schedule->unfiled) {
        if (!keeps_phases)
            entry->phase_ms = phase_of(schedule, actor_array_get(schedule->actors, entry->slot));
        file_entry(schedule, *entry);
        thread_pool_yield();
    }
    LIST_FREE(schedule->unfiled);
}

void scan_schedule_free(struct scan_schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->bucket_count; i++) LIST_FREE(schedule->buckets[i].entries);
    free(schedule->buckets);
    LIST_FREE(schedule->unfiled);
}

void scan_schedule_add(struct scan_schedule *schedule, struct actor *npc)
{
    if (schedule->npc_count / BUCKET_SIZE > schedule->bucket_count &&
        schedule->bucket_count < schedule->interval_ms)
        scan_schedule_set_interval(schedule, schedule->interval_ms);
    file_entry(schedule, (struct scheduled_npc){phase_of(schedule, npc), npc->slot});
    schedule->npc_count++;
}

void scan_schedule_remove(struct scan_schedule *schedule, const struct actor *npc)
{
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, phase_of(schedule, npc))];
    struct scheduled_npc *entry = bucket->entries.items;
    while (entry->slot != npc->slot) entry++;
    LIST_REMOVE(bucket->entries, entry);
    schedule->npc_count--;
    if (schedule->npc_count + 1 < schedule->bucket_count)
        scan_schedule_set_interval(schedule, schedule->interval_ms);
}

static int compare_entries(const void *left, const void *right, void *actors)
{
    thread_pool_yield();
    const struct scheduled_npc *a = left;
    const struct scheduled_npc *b = right;
    if (a->phase_ms != b->phase_ms) return COMPARE(a->phase_ms, b->phase_ms);
    return strcmp(actor_array_get(actors, a->slot)->id, actor_array_get(actors, b->slot)->id);
}

/* The index of the bucket's first entry at or after a phase. */
static uint32_t seek(const struct scan_schedule *schedule, struct scan_schedule_bucket *bucket,
                     int64_t phase_ms)
{
    if (!bucket->sorted && bucket->entries.count > 1)
        qsort_r(bucket->entries.items, bucket->entries.count, sizeof(struct scheduled_npc), compare_entries,
                schedule->actors);
    bucket->sorted = true;

    uint32_t low = 0;
    uint32_t high = bucket->entries.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = bucket->entries.items[middle].phase_ms < phase_ms;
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
            if (index < bucket->entries.count) return round_ms + bucket->entries.items[index].phase_ms;
        }
    }
}

int64_t scan_schedule_next_ms_of(const struct scan_schedule *schedule, const struct actor *npc,
                                 int64_t now_ms)
{
    int64_t due_ms = now_ms - now_ms % schedule->interval_ms + phase_of(schedule, npc);
    return due_ms > now_ms ? due_ms : due_ms + schedule->interval_ms;
}

struct scheduled_npcs scan_schedule_due(struct scan_schedule *schedule, int64_t now_ms)
{
    int64_t phase_ms = now_ms % schedule->interval_ms;
    struct scan_schedule_bucket *bucket = &schedule->buckets[bucket_of(schedule, phase_ms)];
    uint32_t first = seek(schedule, bucket, phase_ms);
    uint32_t end = first;
    while (end < bucket->entries.count && bucket->entries.items[end].phase_ms == phase_ms) end++;
    if (end == first) return (struct scheduled_npcs){0};
    return (struct scheduled_npcs){bucket->entries.items + first, end - first};
}

void scan_schedule_collect(struct scan_schedule *schedule, int64_t now_ms, actor_list *due)
{
    struct scheduled_npcs npcs = scan_schedule_due(schedule, now_ms);
    for (uint32_t i = 0; i < npcs.count; i++)
        LIST_PUSH(*due, actor_array_get(schedule->actors, npcs.items[i].slot));
}
