#include "sim/blows.h"

#include "sim/attention.h"
#include "sim/bodies.h"
#include "sim/calls.h"
#include "sim/combat.h"
#include "sim/crimes.h"
#include "sim/mind.h"
#include "sim/scan.h"

static struct encounter meet(const struct world *world, const struct actor *actor, const struct actor *other)
{
    return encounter_between(actor, other, &world->settings, world->now_ms);
}

static bool perceives(const struct world *world, const struct actor *npc, const struct actor *other)
{
    struct encounter encounter = meet(world, npc, other);
    return scan_perceives(world, &encounter);
}

/* `attacks` is false for one who is only answering. */
static void engage(struct world *world, struct actor *actor, struct actor *other, bool attacks)
{
    mind_set_moment(world, actor, MEMORY_TRUCE, 0);
    mind_set_moment(world, other, MEMORY_TRUCE, 0);
    mind_forget_about(world, actor, MEMORY_GIVEN_UP, other);
    if (attacks)
        combat_take_on(world, actor, other, true);
    else
        combat_oppose(world, actor, other);
    world_review_timer(world, actor);
}

/* An NPC's blow was already on its way when the truce came. */
static bool truce_excuses(const struct world *world, const struct actor *actor, const struct actor *target)
{
    return !actor_is_player(actor) &&
           (actor_in_truce(actor, world->now_ms) || actor_in_truce(target, world->now_ms));
}

static void note_hit(struct world *world, struct actor *victim)
{
    mind_set_moment(world, victim, MEMORY_HIT, world->now_ms);
    agenda_note(&world->agenda.victims, victim, DUTY_VICTIM);
}

/* Whether the victim, who can't answer this blow, resets instead. */
static bool evades(struct world *world, struct actor *victim, const struct actor *attacker)
{
    if (!world->settings.is_living || actor_is_player(victim) || actor_in_combat(victim)) return false;
    struct encounter encounter = meet(world, victim, attacker);
    bool has_given_up = actor_has_memory(victim, MEMORY_GIVEN_UP) &&
                        patience_ignores_blow(&encounter, perceives(world, victim, attacker));
    if (!has_given_up && !patience_retreats_from(&encounter)) return false;
    struct given_up *given_up = (struct given_up *)actor_memory_of(victim, MEMORY_GIVEN_UP, attacker);
    if (has_given_up && given_up->failure == FAILURE_LOST) {
        given_up->ms = world->now_ms; /* so that it lasts while the sniping does */
        world_note_memory(world, victim, MEMORY_GIVEN_UP);
    }
    world_emit(world, victim,
               &(struct event){.type = EVENT_RESET, .target = attacker->id, .reason = REASON_BLOW});
    return true;
}

static void take_blow(struct world *world, struct actor *victim, struct actor *attacker, double damage)
{
    engage(world, victim, attacker, false);
    struct opponent *opponent = actor_find_opponent(victim, attacker);
    opponent->threat += damage;
    opponent->has_struck |= quarrels_are_tracked(&world->settings);
    if (world->settings.is_living && !actor_is_player(victim) && !perceives(world, victim, attacker)) {
        struct encounter encounter = meet(world, victim, attacker);
        opponent->seen_at = senses_guess_origin(&encounter);
    }
    note_hit(world, victim);
}

void blows_land(struct world *world, struct actor *attacker, struct actor *victim, double damage)
{
    if (!combat_is_possible(attacker, victim) || truce_excuses(world, attacker, victim)) return;
    if (attention_wake(world, victim, REASON_BLOW)) agenda_prompt(&world->agenda, victim);
    struct encounter encounter = meet(world, attacker, victim);
    struct quarrel quarrel = combat_quarrel(world, attacker, victim);
    if (quarrel_blow_is_stray(&encounter, &quarrel)) return;
    int crime = quarrel_crime(&encounter, &quarrel, false);
    if (evades(world, victim, attacker)) {
        /* To everyone else, a player's first such blow is a blow all the same. */
        if (!actor_is_player(attacker) || crime < 0 || quarrel.attacks) return;
        engage(world, attacker, victim, true);
        crimes_commit_by_blow(world, attacker, victim, crime);
        return;
    }

    if (actor_is_player(attacker)) engage(world, attacker, victim, true);
    take_blow(world, victim, attacker, damage);
    if (actor_has_memory(attacker, MEMORY_CHASE))
        chase_note_blow(mind_revise(world, attacker, MEMORY_CHASE), world->now_ms);
    if (world->settings.is_living) agenda_note(&world->agenda.victims, attacker, DUTY_VICTIM);

    /* A player makes no decisions, so the first blow stands in for his call. */
    if (actor_is_player(attacker) && !quarrel.attacks) calls_make(world, attacker, victim);
    if (actor_is_player(victim) && !quarrel.is_attacked) calls_make(world, victim, attacker);
    crimes_commit_by_blow(world, attacker, victim, crime);
}

static bool turns_on(const struct world *world, const struct actor *witness, const struct actor *attacker)
{
    return combat_is_possible(witness, attacker) && actor_is_in_action(witness) && !actor_has_calm(witness) &&
           perceives(world, witness, attacker);
}

/* Of those who see it, some turn on the killer, and some who can't see the killer go to look. */
static void answer_killing(struct world *world, struct actor *killer, const struct actor *victim)
{
    struct nearest onlookers;
    bodies_find_onlookers(world, victim, &onlookers);
    for (uint32_t i = 0; i < onlookers.count; i++) {
        struct actor *npc = onlookers.actors[i];
        struct encounter with_killer = meet(world, npc, killer);
        struct encounter with_victim = meet(world, npc, victim);
        if (!combat_is_possible(npc, killer)) continue;
        if (scan_perceives(world, &with_killer)) {
            if (!provocation_avenges(&with_killer, victim)) continue;
            engage(world, npc, killer, false);
        } else {
            if (!world->settings.is_living || !senses_body(&with_victim) ||
                !lead_would_go_to_body(npc, victim, i) ||
                !attention_is_free(world, npc, ACTION_INVESTIGATE, REASON_BODY))
                continue;
            attention_draw(world, npc, ACTION_INVESTIGATE, REASON_BODY, victim, actor_position(victim));
        }
        agenda_prompt(&world->agenda, npc);
    }
}

void blows_land_last(struct world *world, struct last_blow *blow)
{
    struct actor *attacker = blow->attacker;
    struct actor *victim = blow->victim;
    if (truce_excuses(world, attacker, victim)) return;
    blow->has_landed = true;
    /* Either may have gone since, with its space. */
    bool has_attacker = !blow->attacker_is_gone && !attacker->is_removed;
    if (has_attacker) mind_set_moment(world, attacker, MEMORY_TRUCE, 0);
    if (!blow->victim_is_gone && !victim->is_removed) {
        attention_wake(world, victim, REASON_BLOW);
        note_hit(world, victim);
    }
    if (has_attacker && !blow->is_repeat)
        crimes_commit_by_blow(world, attacker, victim->is_removed ? NULL : victim, blow->crime);

    for (uint32_t i = 0; i < blow->witness_count; i++) {
        struct actor *witness = world->last_blows.witnesses.items[blow->first_witness + i];
        if (witness->is_removed) continue;
        /* Witnesses are found by their side, which takes no account of frenzy. */
        bool is_ally = !witness->is_frenzied && !victim->is_frenzied;
        if (has_attacker && is_ally && turns_on(world, witness, attacker))
            engage(world, witness, attacker, false);
        agenda_prompt(&world->agenda, witness);
    }
    if (has_attacker && !blow->is_repeat && quarrels_are_tracked(&world->settings) && !victim->is_removed &&
        actor_is_dead(victim) && victim->space == attacker->space)
        answer_killing(world, attacker, victim);
}

void blows_set_on(struct world *world, struct actor *actor, struct actor *other)
{
    if (!combat_is_possible(actor, other)) return;
    attention_wake(world, actor, REASON_OPPONENT);
    engage(world, actor, other, true);
    agenda_prompt(&world->agenda, actor);
}
