/* When each NPC's scan falls due: at the times where `now % interval == hash % interval`.
 * NPCs are kept in buckets by that phase, so adding, removing and finding the next take about constant time.
 */
#pragma once

#include "rules/actor.h"

struct rhythm {
    int64_t interval_ms;
    struct rhythm_bucket *buckets;
    uint32_t bucket_count;
    uint32_t npc_count;
};

/* Also sets up a zeroed rhythm. */
void rhythm_set_interval(struct rhythm *rhythm, int64_t interval_ms);
void rhythm_free(struct rhythm *rhythm);

void rhythm_add(struct rhythm *rhythm, struct actor *npc);
void rhythm_remove(struct rhythm *rhythm, const struct actor *npc);

/* The first time after `now_ms` at which any NPC is due, or NEVER. */
int64_t rhythm_next_ms(struct rhythm *rhythm, int64_t now_ms);

/* The same for one NPC. */
int64_t rhythm_next_ms_of(const struct rhythm *rhythm, const struct actor *npc, int64_t now_ms);

/* Appends the NPCs that are due at `now_ms`, by id. */
void rhythm_collect(struct rhythm *rhythm, int64_t now_ms, actor_list *due);
