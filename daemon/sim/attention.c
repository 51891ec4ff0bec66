#include "sim/attention.h"

#include "sim/mind.h"
#include "sim/routines.h"

bool attention_wake(struct world *world, struct actor *actor, enum reason reason)
{
    if (actor_is_player(actor) || !actor_is_asleep(actor)) return false;
    if (actor_is_put_to_sleep(actor)) mind_set_moment(world, actor, MEMORY_WOKEN, world->now_ms);
    if (actor_has_memory(actor, MEMORY_DOZING)) routines_disturb(world, actor);
    space_retag(actor);
    world_emit(world, actor, &(struct event){.type = EVENT_WOKE, .reason = (uint8_t)reason});
    return true;
}

bool attention_is_free(const struct world *world, const struct actor *npc, enum action action,
                       enum reason reason)
{
    return lead_is_welcome(npc, &world->settings, world->now_ms) &&
           lead_gives_way(lead_of(npc), action, reason, &world->settings, world->now_ms);
}

void attention_draw(struct world *world, struct actor *npc, enum action action, enum reason reason,
                    const struct actor *target, struct vec3 point)
{
    struct lead lead =
        lead_begin(npc, lead_of(npc), action, reason, target, point, &world->settings, world->now_ms);
    *(struct lead *)mind_revise(world, npc, MEMORY_LEAD) = lead;
}
