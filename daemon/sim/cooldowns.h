/* When an NPC may next use an ability, or begin a behaviour. actor_ready_ms() reads these. */
#pragma once

#include "sim/world.h"

/* `tag` is MEMORY_ABILITY_COOLDOWNS or MEMORY_BEHAVIOUR_COOLDOWNS. */
void cooldown_start(struct world *world, struct actor *npc, enum memory_tag tag, const char *id,
                    double seconds);

static inline void dated_name_set(struct dated_name *name, const char *id, int64_t until_ms)
{
    name->until_ms = until_ms;
    memcpy(name->id, id, strlen(id) + 1);
}
