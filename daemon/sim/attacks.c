#include "sim/attacks.h"

#include "sim/mind.h"
#include "sim/sight.h"

int64_t attacks_wind_up(struct world *world, struct actor *npc)
{
    struct attack_times *attack = mind_revise(world, npc, MEMORY_ATTACK);
    int64_t delay_ms = attack_delay_ms(npc, &world->settings, world->now_ms);
    attack->ready_ms = MAX(attack->end_ms, world->now_ms) + delay_ms;
    world_review_timer(world, npc);
    return delay_ms;
}

static bool can_strike(const struct world *world, const struct actor *npc)
{
    const struct actor *target = npc->state.target;
    if (npc->state.action != ACTION_FIGHT) return false;
    if (vec3_span(actor_position(npc), actor_position(target)) > actor_number(npc, ACTOR_REACH)) return false;
    const struct attack_times *attack = actor_recall(npc, MEMORY_ATTACK);
    return world->now_ms >= attack->ready_ms && !actors_are_allies(npc, target) &&
           sight_is_clear(world, npc, target);
}

void attacks_consider(struct world *world, struct actor *actor)
{
    if (can_strike(world, actor)) agenda_note(&world->agenda.attacks, actor, DUTY_ATTACK);
}

void attacks_consider_timed(struct world *world, struct actor *actor)
{
    if (actor->state.action != ACTION_FIGHT) return;
    bool is_ready =
        ((const struct attack_times *)actor_recall(actor, MEMORY_ATTACK))->ready_ms == world->now_ms;
    if (is_ready || (!actor_is_moving(actor) && !actor_is_moving(actor->state.target)))
        attacks_consider(world, actor);
}

static void strike(struct world *world, struct actor *npc)
{
    struct attack_times *times = mind_revise(world, npc, MEMORY_ATTACK);
    times->end_ms = world->now_ms + seconds_to_ms(actor_number(npc, ACTOR_ATTACK_DURATION));
    struct event attack = {
        .type = EVENT_ATTACK,
        .target = npc->state.target->id,
        .missile = actor_flag(npc, ACTOR_RANGED),
        .delay_ms = attacks_wind_up(world, npc),
    };
    world_emit(world, npc, &attack);
    world->agenda.effort.attacks++;
    if (actor_has_memory(npc, MEMORY_CHASE))
        chase_note_blow(mind_revise(world, npc, MEMORY_CHASE), world->now_ms);
}

/* Either may have been steered through a link since. */
static bool still_can_strike(const struct world *world, const struct actor *npc)
{
    return !world->has_had_walkers || can_strike(world, npc);
}

void attacks_make(struct world *world)
{
    actor_list *attacks = &world->agenda.attacks;
    if (attacks->count == 0) return;
    LIST_SORT(*attacks, actor_compare_ids);
    LIST_EACH (npc, *attacks)
        if (agenda_discharge(*npc, DUTY_ATTACK) && still_can_strike(world, *npc)) strike(world, *npc);
    attacks->count = 0;
}
