#include "sim/attacks.h"

#include "sim/abilities.h"
#include "sim/cooldowns.h"
#include "sim/melee.h"
#include "sim/mind.h"
#include "sim/sight.h"

#define TURN_WAIT_MS 500 /* of one who finds no place */

int64_t attacks_wind_up(struct world *world, struct actor *npc)
{
    struct attack_times *attack = mind_revise(world, npc, MEMORY_ATTACK);
    int64_t delay_ms = attack_delay_ms(npc, &world->settings, world->now_ms);
    attack->ready_ms = MAX(attack->end_ms, world->now_ms) + delay_ms;
    world_review_timer(world, npc);
    return delay_ms;
}

static bool is_ready(const struct world *world, const struct actor *npc)
{
    return world->now_ms >= ((const struct attack_times *)actor_recall(npc, MEMORY_ATTACK))->ready_ms;
}

static bool can_strike(const struct world *world, const struct actor *npc)
{
    const struct actor *target = npc->state.target;
    if (npc->state.action != ACTION_FIGHT || actor_has_abilities(npc)) return false;
    if (vec3_span(actor_position(npc), actor_position(target)) > actor_number(npc, ACTOR_REACH)) return false;
    return is_ready(world, npc) && !actors_are_allies(npc, target) && sight_is_clear(world, npc, target);
}

void attacks_consider(struct world *world, struct actor *actor)
{
    if (can_strike(world, actor)) agenda_note(&world->agenda.attacks, actor, DUTY_ATTACK);
}

void attacks_consider_scanned(struct world *world, struct actor *npc)
{
    if (!actor_has_abilities(npc))
        attacks_consider(world, npc);
    else if (is_ready(world, npc))
        agenda_note(&world->agenda.attacks, npc, DUTY_ATTACK);
}

void attacks_consider_timed(struct world *world, struct actor *actor)
{
    if (actor->state.action != ACTION_FIGHT) return;
    if (actor_has_abilities(actor)) {
        if (ability_next_try_ms(actor, world->now_ms - 1) != world->now_ms) return;
        world->agenda.effort.beats++;
        attacks_consider_scanned(world, actor);
        return;
    }
    bool is_just_ready =
        ((const struct attack_times *)actor_recall(actor, MEMORY_ATTACK))->ready_ms == world->now_ms;
    if (is_just_ready || (!actor_is_moving(actor) && !actor_is_moving(actor->state.target)))
        attacks_consider(world, actor);
}

/* Fills in the event's delay. */
static void begin_attack(struct world *world, struct actor *npc, int64_t duration_ms, struct event *attack)
{
    ((struct attack_times *)mind_revise(world, npc, MEMORY_ATTACK))->end_ms = world->now_ms + duration_ms;
    attack->delay_ms = attacks_wind_up(world, npc);
    world_emit(world, npc, attack);
    world->agenda.effort.attacks++;
}

static void note_blow(struct world *world, struct actor *npc, bool is_melee)
{
    if (is_melee) melee_take_place(world, npc);
    if (actor_has_memory(npc, MEMORY_CHASE))
        chase_note_blow(mind_revise(world, npc, MEMORY_CHASE), world->now_ms);
}

static void strike(struct world *world, struct actor *npc)
{
    bool is_melee = !actor_flag(npc, ACTOR_RANGED);
    if (is_melee && !melee_has_place(world, npc, npc->state.target)) {
        ((struct attack_times *)mind_revise(world, npc, MEMORY_ATTACK))->ready_ms =
            world->now_ms + TURN_WAIT_MS;
        world_review_timer(world, npc);
        world->agenda.effort.attacks++;
        return;
    }
    begin_attack(
        world, npc, seconds_to_ms(actor_number(npc, ACTOR_ATTACK_DURATION)),
        &(struct event){.type = EVENT_ATTACK, .target = npc->state.target->id, .missile = !is_melee});
    note_blow(world, npc, is_melee);
}

static void try_abilities(struct world *world, struct actor *npc)
{
    if (!is_ready(world, npc)) return; /* a second scan in this instant has begun a fight */
    struct use use = abilities_choose(world, npc);
    const struct ability *ability = use.ability;
    if (!ability) return;
    bool is_melee = ability_is_melee(ability, npc, &world->settings);
    begin_attack(
        world, npc, ability_duration_ms(ability, npc),
        &(struct event){
            .type = EVENT_ATTACK, .target = use.target->id, .missile = !is_melee, .ability = ability->id});
    cooldown_start(world, npc, MEMORY_ABILITY_COOLDOWNS, ability->id, ability->cooldown);
    if (ability->on == ON_ENEMY) note_blow(world, npc, is_melee);
}

/* Either may have been steered through a link since. */
static bool still_can_strike(const struct world *world, const struct actor *npc)
{
    return !world->has_had_walkers || can_strike(world, npc);
}

uint32_t attacks_make(struct world *world, struct actor *npc)
{
    if (!agenda_discharge(npc, DUTY_ATTACK)) return 0;
    if (actor_has_abilities(npc))
        try_abilities(world, npc);
    else if (still_can_strike(world, npc))
        strike(world, npc);
    /* Each ability may be a search for a friend. */
    return MAX(item_list_count(actor_list_of(npc, ACTOR_ABILITIES)), 1);
}
