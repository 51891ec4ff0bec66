/* When each NPC's scan falls due: at the times where `now % interval == hash % interval`.
 * NPCs are kept in buckets by that phase, so adding, removing and finding the next are about O(1). */
#pragma once

#include "sim/actor_array.h"

struct scheduled_npc {
    uint32_t phase_ms, slot;
};

struct scan_schedule {
    struct actor_array *actors;
    int64_t interval_ms;
    struct scan_schedule_bucket *buckets;
    uint32_t bucket_count;
    uint32_t npc_count;
    LIST(struct scheduled_npc) unfiled; /* while the buckets are being remade */
};

/* Also sets up a schedule that has only its `actors`. */
void scan_schedule_set_interval(struct scan_schedule *schedule, int64_t interval_ms);
void scan_schedule_free(struct scan_schedule *schedule);

void scan_schedule_add(struct scan_schedule *schedule, struct actor *npc);
void scan_schedule_remove(struct scan_schedule *schedule, const struct actor *npc);

/* The first time after `now_ms` at which any NPC is due, or NEVER. */
int64_t scan_schedule_next_ms(struct scan_schedule *schedule, int64_t now_ms);

/* The same for one NPC. */
int64_t scan_schedule_next_ms_of(const struct scan_schedule *schedule, const struct actor *npc,
                                 int64_t now_ms);

/* The NPCs that are due at `now_ms`, by id: until the schedule changes; or appended to a list. */
struct scheduled_npcs {
    const struct scheduled_npc *items;
    uint32_t count;
};
struct scheduled_npcs scan_schedule_due(struct scan_schedule *schedule, int64_t now_ms);
void scan_schedule_collect(struct scan_schedule *schedule, int64_t now_ms, actor_list *due);
