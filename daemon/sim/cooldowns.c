#include "sim/cooldowns.h"

#include "sim/mind.h"

void cooldown_start(struct world *world, struct actor *npc, enum memory_tag tag, const char *id,
                    double seconds)
{
    for (uint32_t i = actor_item_count(npc, tag); i-- > 0;) {
        const struct dated_name *cooldown = (const struct dated_name *)actor_items(npc, tag) + i;
        if (cooldown->until_ms <= world->now_ms) mind_remove(world, npc, tag, cooldown);
    }
    if (seconds_to_ms(seconds) == 0) return;
    if (actor_item_count(npc, tag) == MAX_COOLDOWNS) mind_remove(world, npc, tag, actor_items(npc, tag));
    dated_name_set(mind_append(world, npc, tag), id, world->now_ms + seconds_to_ms(seconds));
}
