#include "sim/reports.h"

#include "sim/combat.h"
#include "sim/sight.h"

const char *const report_type_names[] = {"hit", "engage", "truce", "sight", NULL};

static bool can_fight(const struct actor *a, const struct actor *b)
{
    return a != b && !actors_are_allies(a, b) && a->filing.space == b->filing.space && actor_in_play(a) &&
           actor_in_play(b);
}

static void set_truce(struct world *world, struct actor *actor, int64_t end_ms)
{
    if (actor->mind.truce_end_ms != end_ms) world_note_unsaved(world, actor, UNSAVED_MIND);
    actor->mind.truce_end_ms = end_ms;
}

static struct opponent *engage(struct world *world, struct actor *actor, struct actor *other)
{
    set_truce(world, actor, 0);
    set_truce(world, other, 0);
    struct opponent *opponent = combat_oppose(world, actor, other);
    world_review_timer(world, actor);
    return opponent;
}

/* An NPC's blow was already on its way when the truce came. */
static bool truce_excuses(const struct world *world, const struct actor *actor, const struct actor *target)
{
    return !actor_is_player(actor) &&
           (actor_in_truce(actor, world->now_ms) || actor_in_truce(target, world->now_ms));
}

static void note_hit(struct world *world, struct actor *target)
{
    target->mind.hit_ms = world->now_ms;
    world_note_unsaved(world, target, UNSAVED_MIND);
    agenda_note(&world->agenda.victims, target, DUTY_VICTIM);
}

static void apply_hit(struct world *world, struct actor *actor, struct actor *target, double damage)
{
    if (truce_excuses(world, actor, target)) return;
    engage(world, target, actor)->threat += damage;
    if (actor_is_player(actor)) engage(world, actor, target);
    note_hit(world, target);
}

static bool turns_on(const struct world *world, const struct actor *witness, const struct actor *attacker)
{
    if (!can_fight(witness, attacker) || witness->incapacitated || witness->calm > 0) return false;
    struct encounter encounter = encounter_between(witness, attacker, &world->settings, world->now_ms);
    return scan_perceives(world, &encounter);
}

void report_apply_last_blow(struct world *world, struct last_blow *blow)
{
    if (truce_excuses(world, blow->attacker, blow->victim)) return;
    blow->has_landed = true;
    /* Either may have gone since, with its space. */
    bool has_attacker = !blow->attacker_is_gone && !blow->attacker->filing.removed;
    if (has_attacker) set_truce(world, blow->attacker, 0);
    if (!blow->victim_is_gone && !blow->victim->filing.removed) note_hit(world, blow->victim);

    for (uint32_t i = 0; i < blow->witness_count; i++) {
        struct actor *witness = world->last_blows.witnesses.items[blow->first_witness + i];
        if (witness->filing.removed) continue;
        if (has_attacker && turns_on(world, witness, blow->attacker)) engage(world, witness, blow->attacker);
        agenda_prompt(world, witness);
    }
}

static void apply_truce(struct world *world, struct actor *actor, int64_t duration_ms)
{
    agenda_prompt(world, actor);
    LIST_EACH (attacker, actor->attackers) agenda_prompt(world, *attacker);
    combat_withdraw(world, actor);
    set_truce(world, actor, world->now_ms + duration_ms);
}

static void apply_sight(struct world *world, struct actor *actor, const struct actor *target, bool clear)
{
    if (actor_is_player(actor)) return;
    sight_store_report(world, actor, target, clear);
    sight_stop_waiting(world, actor);
    agenda_stir(world, actor);
}

void report_apply(struct world *world, const struct report *report, struct actor *actor, struct actor *target)
{
    switch (report->type) {
    case REPORT_HIT:
        if (can_fight(actor, target)) apply_hit(world, actor, target, report->damage);
        break;
    case REPORT_ENGAGE:
        if (!can_fight(actor, target)) break;
        engage(world, actor, target);
        agenda_prompt(world, actor);
        break;
    case REPORT_TRUCE:
        apply_truce(world, actor,
                    report->has_duration ? seconds_to_ms(report->duration) : world->settings.forget_after_ms);
        break;
    case REPORT_SIGHT: apply_sight(world, actor, target, report->clear); break;
    }
}
