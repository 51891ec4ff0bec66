#include "sim/rhythm.h"

#include "base/memory.h"

enum { BUCKET_SIZE = 32 };

struct beat {
    int64_t phase_ms;
    struct actor *npc;
};

struct rhythm_bucket {
    LIST(struct beat) beats;
    bool sorted; /* by phase, then by id */
};

static int64_t phase_of(const struct rhythm *rhythm, const struct actor *npc)
{
    return (int64_t)(npc->hash % (uint64_t)rhythm->interval_ms);
}

static uint32_t bucket_of(const struct rhythm *rhythm, int64_t phase_ms)
{
    return (uint32_t)(phase_ms * rhythm->bucket_count / rhythm->interval_ms);
}

static void file_beat(struct rhythm *rhythm, struct actor *npc)
{
    struct beat beat = {phase_of(rhythm, npc), npc};
    struct rhythm_bucket *bucket = &rhythm->buckets[bucket_of(rhythm, beat.phase_ms)];
    LIST_PUSH(bucket->beats, beat);
    bucket->sorted = false;
    rhythm->npc_count++;
}

struct refiling {
    const struct rhythm *from;
    struct rhythm to;
};

static void refile_beats(void *context)
{
    struct refiling *refiling = context;
    for (uint32_t i = 0; i < refiling->from->bucket_count; i++)
        LIST_EACH (beat, refiling->from->buckets[i].beats) file_beat(&refiling->to, beat->npc);
}

void rhythm_set_interval(struct rhythm *rhythm, int64_t interval_ms)
{
    int64_t wanted = 1 + 2 * (int64_t)rhythm->npc_count / BUCKET_SIZE;
    uint32_t bucket_count = (uint32_t)(wanted < interval_ms ? wanted : interval_ms);
    struct refiling refiling = {
        .from = rhythm,
        .to = {interval_ms, memory_allocate(bucket_count * sizeof *rhythm->buckets), bucket_count, 0},
    };
    if (!memory_attempt(refile_beats, &refiling)) {
        rhythm_free(&refiling.to);
        memory_exhausted();
    }
    rhythm_free(rhythm);
    *rhythm = refiling.to;
}

void rhythm_free(struct rhythm *rhythm)
{
    for (uint32_t i = 0; i < rhythm->bucket_count; i++) LIST_FREE(rhythm->buckets[i].beats);
    free(rhythm->buckets);
    *rhythm = (struct rhythm){0};
}

void rhythm_add(struct rhythm *rhythm, struct actor *npc)
{
    if (rhythm->npc_count / BUCKET_SIZE > rhythm->bucket_count && rhythm->bucket_count < rhythm->interval_ms)
        rhythm_set_interval(rhythm, rhythm->interval_ms);
    file_beat(rhythm, npc);
}

void rhythm_remove(struct rhythm *rhythm, const struct actor *npc)
{
    struct rhythm_bucket *bucket = &rhythm->buckets[bucket_of(rhythm, phase_of(rhythm, npc))];
    struct beat *beat = bucket->beats.items;
    while (beat->npc != npc) beat++;
    LIST_REMOVE(bucket->beats, beat);
    rhythm->npc_count--;
    if (rhythm->npc_count + 1 < rhythm->bucket_count) rhythm_set_interval(rhythm, rhythm->interval_ms);
}

static int compare_beats(const void *left, const void *right)
{
    const struct beat *a = left;
    const struct beat *b = right;
    return a->phase_ms != b->phase_ms ? COMPARE(a->phase_ms, b->phase_ms) : strcmp(a->npc->id, b->npc->id);
}

/* The index of the bucket's first beat at or after a phase. */
static uint32_t seek(struct rhythm_bucket *bucket, int64_t phase_ms)
{
    if (!bucket->sorted) LIST_SORT(bucket->beats, compare_beats);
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

int64_t rhythm_next_ms(struct rhythm *rhythm, int64_t now_ms)
{
    if (rhythm->npc_count == 0) return NEVER;
    int64_t phase_ms = (now_ms + 1) % rhythm->interval_ms;
    for (int64_t round_ms = now_ms + 1 - phase_ms;; round_ms += rhythm->interval_ms, phase_ms = 0) {
        for (uint32_t i = bucket_of(rhythm, phase_ms); i < rhythm->bucket_count; i++) {
            struct rhythm_bucket *bucket = &rhythm->buckets[i];
            uint32_t index = seek(bucket, phase_ms);
            if (index < bucket->beats.count) return round_ms + bucket->beats.items[index].phase_ms;
        }
    }
}

int64_t rhythm_next_ms_of(const struct rhythm *rhythm, const struct actor *npc, int64_t now_ms)
{
    int64_t due_ms = now_ms - now_ms % rhythm->interval_ms + phase_of(rhythm, npc);
    return due_ms > now_ms ? due_ms : due_ms + rhythm->interval_ms;
}

void rhythm_collect(struct rhythm *rhythm, int64_t now_ms, actor_list *due)
{
    int64_t phase_ms = now_ms % rhythm->interval_ms;
    struct rhythm_bucket *bucket = &rhythm->buckets[bucket_of(rhythm, phase_ms)];
    for (uint32_t i = seek(bucket, phase_ms); i < bucket->beats.count; i++) {
        if (bucket->beats.items[i].phase_ms != phase_ms) break;
        LIST_PUSH(*due, bucket->beats.items[i].npc);
    }
}
