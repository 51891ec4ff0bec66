#include "sim/melee.h"

#include "sim/mind.h"

#define GRACE_MS 1000
#define TURN_MS 10000

static bool is_held(const struct world *world, const struct striker *striker, const struct actor *target)
{
    const struct actor *npc = world_resolve(world, striker->actor);
    return npc && (world->now_ms < striker->end_ms ||
                   (world->now_ms < striker->until_ms && npc->state.action == ACTION_FIGHT &&
                    npc->state.target == target));
}

/* Whether it is half way to giving up for want of a blow. */
static bool is_overdue(const struct world *world, const struct actor *npc)
{
    if (actor_number(npc, ACTOR_PATIENCE) == 0 || !actor_has_memory(npc, MEMORY_CHASE)) return false;
    return chase_of(npc)->blow_ms <= world->now_ms - patience_longest_ms(npc, &world->settings) / 2;
}

/* As far as `npc` is concerned, who wants a place. */
static bool has_had_turn(const struct world *world, const struct striker *striker, const struct actor *npc)
{
    return world->now_ms >= striker->end_ms &&
           (world->now_ms - striker->since_ms >= TURN_MS || is_overdue(world, npc));
}

uint32_t melee_count_others(const struct world *world, const struct actor *npc, const struct actor *target)
{
    uint32_t count = 0;
    MEMORY_EACH (struct striker, striker, target, MEMORY_STRIKERS)
        count += !ref_names(striker->actor, npc) && is_held(world, striker, target) &&
                 !has_had_turn(world, striker, npc);
    return count;
}

bool melee_is_full(const struct world *world, const struct actor *target)
{
    uint32_t count = 0;
    MEMORY_EACH (struct striker, striker, target, MEMORY_STRIKERS) count += is_held(world, striker, target);
    return count >= world->settings.max_attackers;
}

bool melee_has_place(const struct world *world, const struct actor *npc, const struct actor *target)
{
    double most = world->settings.max_attackers;
    if (most == 0 || actor_item_count(target, MEMORY_STRIKERS) < most) return true;
    const struct striker *own = actor_memory_of(target, MEMORY_STRIKERS, npc);
    return (own && is_held(world, own, target)) || melee_count_others(world, npc, target) < most;
}

static struct striker *striker_at(const struct actor *target, uint32_t index)
{
    return (struct striker *)actor_items(target, MEMORY_STRIKERS) + index;
}

/* Places are in the order in which they were taken. */
static void make_room(struct world *world, const struct actor *npc, struct actor *target)
{
    for (uint32_t i = actor_item_count(target, MEMORY_STRIKERS); i-- > 0;)
        if (!is_held(world, striker_at(target, i), target))
            mind_remove(world, target, MEMORY_STRIKERS, striker_at(target, i));
    for (uint32_t i = 0; actor_item_count(target, MEMORY_STRIKERS) >= world->settings.max_attackers;) {
        if (has_had_turn(world, striker_at(target, i), npc))
            mind_remove(world, target, MEMORY_STRIKERS, striker_at(target, i));
        else
            i++;
    }
}

void melee_take_place(struct world *world, struct actor *npc)
{
    struct actor *target = npc->state.target;
    if (world->settings.max_attackers == 0) return;
    struct striker *own = (struct striker *)actor_memory_of(target, MEMORY_STRIKERS, npc);
    if (!own || !is_held(world, own, target)) {
        make_room(world, npc, target);
        own = mind_append(world, target, MEMORY_STRIKERS);
        *own = (struct striker){ref_to(npc), .since_ms = world->now_ms};
    }
    const struct attack_times *attack = actor_recall(npc, MEMORY_ATTACK);
    own->end_ms = attack->end_ms;
    own->until_ms = attack->ready_ms + GRACE_MS;
    world_note_memory(world, target, MEMORY_STRIKERS);
}
