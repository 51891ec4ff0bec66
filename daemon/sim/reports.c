#include "sim/reports.h"

#include "sim/combat.h"
#include "sim/mind.h"
#include "sim/scan.h"
#include "sim/sight.h"

static bool can_fight(const struct actor *a, const struct actor *b)
{
    return a != b && !actors_are_allies(a, b) && a->space == b->space && a->in_play && b->in_play;
}

static struct opponent *engage(struct world *world, struct actor *actor, struct actor *other)
{
    mind_set_moment(world, actor, MEMORY_TRUCE, 0);
    mind_set_moment(world, other, MEMORY_TRUCE, 0);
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
    mind_set_moment(world, target, MEMORY_HIT, world->now_ms);
    agenda_note(&world->agenda.victims, target, DUTY_VICTIM);
}

static void apply_hit(struct world *world, const struct report *report, struct actor *actor,
                      struct actor *target)
{
    if (!can_fight(actor, target) || truce_excuses(world, actor, target)) return;
    engage(world, target, actor)->threat += report->damage;
    if (actor_is_player(actor)) engage(world, actor, target);
    note_hit(world, target);
}

static bool turns_on(const struct world *world, const struct actor *witness, const struct actor *attacker)
{
    if (!can_fight(witness, attacker) || actor_flag(witness, ACTOR_INCAPACITATED) ||
        actor_number(witness, ACTOR_CALM) > 0)
        return false;
    struct encounter encounter = encounter_between(witness, attacker, &world->settings, world->now_ms);
    return scan_perceives(world, &encounter);
}

void report_apply_last_blow(struct world *world, struct last_blow *blow)
{
    if (truce_excuses(world, blow->attacker, blow->victim)) return;
    blow->has_landed = true;
    /* Either may have gone since, with its space. */
    bool has_attacker = !blow->attacker_is_gone && !blow->attacker->is_removed;
    if (has_attacker) mind_set_moment(world, blow->attacker, MEMORY_TRUCE, 0);
    if (!blow->victim_is_gone && !blow->victim->is_removed) note_hit(world, blow->victim);

    for (uint32_t i = 0; i < blow->witness_count; i++) {
        struct actor *witness = world->last_blows.witnesses.items[blow->first_witness + i];
        if (witness->is_removed) continue;
        if (has_attacker && turns_on(world, witness, blow->attacker)) engage(world, witness, blow->attacker);
        agenda_prompt(&world->agenda, witness);
    }
}

static void apply_engage(struct world *world, const struct report *report, struct actor *actor,
                         struct actor *target)
{
    (void)report;
    if (!can_fight(actor, target)) return;
    engage(world, actor, target);
    agenda_prompt(&world->agenda, actor);
}

static void apply_truce(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    (void)target;
    int64_t duration_ms = report->given & REPORT_KEY(REPORT_DURATION) ? seconds_to_ms(report->duration)
                                                                      : world->settings.forget_after_ms;
    agenda_prompt(&world->agenda, actor);
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) agenda_prompt(&world->agenda, *attacker);
    combat_withdraw(world, actor);
    mind_set_moment(world, actor, MEMORY_TRUCE, world->now_ms + duration_ms);
}

static void apply_sight(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    if (actor_is_player(actor)) return;
    sight_store_report(world, actor, target, report->clear);
    sight_end_wait(world, actor);
    agenda_check_attacks(&world->agenda, actor);
}

#define BOTH (REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_TARGET))

const struct report_form report_forms[REPORT_TYPE_COUNT] = {
    [REPORT_HIT] = {"hit", "a hit report", BOTH, REPORT_KEY(REPORT_DAMAGE), apply_hit,
                    .adds_to_memory = true},
    [REPORT_ENGAGE] = {"engage", "an engage report", BOTH, 0, apply_engage, .adds_to_memory = true},
    [REPORT_TRUCE] = {"truce", "a truce report", REPORT_KEY(REPORT_ACTOR), REPORT_KEY(REPORT_DURATION),
                      .apply = apply_truce},
    /* First, since who turns on a killer depends on who sees him. */
    [REPORT_SIGHT] = {"sight", "a sight report", BOTH | REPORT_KEY(REPORT_CLEAR), 0, apply_sight,
                      .goes_first = true, .writes_actor = true, .adds_to_memory = true},
};

static const struct field keys[REPORT_KEY_COUNT] = {
    [REPORT_TYPE] = {MEMBER(struct report, type), CHOICES(report_forms)},
    [REPORT_ACTOR] = {MEMBER(struct report, actor), FIELD_NAME},
    [REPORT_TARGET] = {MEMBER(struct report, target), FIELD_NAME},
    [REPORT_DAMAGE] = {MEMBER(struct report, damage), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_DURATION] = {MEMBER(struct report, duration), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_CLEAR] = {MEMBER(struct report, clear), FIELD_FLAG},
};

const struct field_table report_fields = {keys, REPORT_KEY_COUNT};
