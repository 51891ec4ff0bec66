#include "sim/reports.h"

#include "rules/effect.h"
#include "sim/blows.h"
#include "sim/combat.h"
#include "sim/crimes.h"
#include "sim/effects.h"
#include "sim/mind.h"
#include "sim/noise.h"
#include "sim/sight.h"
#include "sim/threat.h"

static void apply_hit(struct world *world, const struct report *report, struct actor *actor,
                      struct actor *target)
{
    blows_land(world, actor, target, report->damage);
}

static void apply_engage(struct world *world, const struct report *report, struct actor *actor,
                         struct actor *target)
{
    (void)report;
    blows_set_on(world, actor, target);
}

static void apply_truce(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    (void)target;
    int64_t duration_ms = report->given & REPORT_KEY(REPORT_DURATION) ? seconds_to_ms(report->duration)
                                                                      : world->settings.forget_after_ms;
    agenda_prompt(&world->agenda, actor);
    combat_make_peace(world, actor);
    crimes_settle(world, actor);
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

static void apply_noise(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    (void)target;
    noise_make(world, report, actor);
}

static void apply_crime(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    crimes_commit(world, actor, target, (unsigned)pairs_place(world->settings.crimes, report->crime),
                  report->given & REPORT_KEY(REPORT_VALUE) ? report->value : 1);
}

static bool check_effect(const struct report *report, struct error *error)
{
    int field = field_find(&actor_fields, report->field);
    if (field < 0)
        return fail_on(error, "field", ERROR_UNKNOWN_FIELD, "an actor has no field \"%.60s\"", report->field);
    const struct field *row = actor_field((unsigned)field);
    if (!effect_can_touch(field))
        return fail_on(error, "field", ERROR_INVALID_VALUE,
                       "an effect is for any number or flag but ttl, and not for %s", row->name);
    if ((row->type == FIELD_NUMBER) == ((report->given & REPORT_KEY(REPORT_AMOUNT)) != 0)) return true;
    return fail_on(error, "amount", ERROR_INVALID_VALUE,
                   row->type == FIELD_NUMBER ? "an effect on %s needs \"amount\""
                                             : "an effect on %s sets that flag, and takes no amount",
                   row->name);
}

static void apply_effect(struct world *world, const struct report *report, struct actor *actor,
                         struct actor *target)
{
    effects_begin(world, target, field_find(&actor_fields, report->field), report->amount,
                  seconds_to_ms(report->duration), actor);
}

static void apply_threat(struct world *world, const struct report *report, struct actor *actor,
                         struct actor *target)
{
    threat_add(world, target, actor, report->amount);
}

static void apply_taunt(struct world *world, const struct report *report, struct actor *actor,
                        struct actor *target)
{
    threat_taunt(world, target, actor, seconds_to_ms(report->duration));
}

static bool check_heal(const struct report *report, struct error *error)
{
    return report->amount >= 0 ||
           fail_on(error, "amount", ERROR_INVALID_VALUE, "the amount of a heal must be at least 0, not %.15g",
                   report->amount);
}

static void apply_heal(struct world *world, const struct report *report, struct actor *actor,
                       struct actor *target)
{
    threat_note_heal(world, actor, target, report->amount);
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
                      .turn = TURN_FIRST, .writes_actor = true, .adds_to_memory = true},
    [REPORT_NOISE] = {"noise", "a noise report", REPORT_KEY(REPORT_POSITION) | REPORT_KEY(REPORT_RANGE),
                      REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_SPACE), apply_noise,
                      .adds_to_memory = true},
    [REPORT_CRIME] = {"crime", "a crime report", REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_CRIME_NAME),
                      REPORT_KEY(REPORT_TARGET) | REPORT_KEY(REPORT_VALUE), apply_crime,
                      .adds_to_memory = true},
    [REPORT_EFFECT] = {"effect", "an effect report",
                       REPORT_KEY(REPORT_TARGET) | REPORT_KEY(REPORT_FIELD) | REPORT_KEY(REPORT_DURATION),
                       REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_AMOUNT), apply_effect, check_effect,
                       TURN_WITH_CHANGES, .adds_to_memory = true},
    [REPORT_THREAT] = {"threat", "a threat report", BOTH | REPORT_KEY(REPORT_AMOUNT), 0, apply_threat,
                       .adds_to_memory = true},
    [REPORT_TAUNT] = {"taunt", "a taunt report", BOTH | REPORT_KEY(REPORT_DURATION), 0, apply_taunt,
                      .adds_to_memory = true},
    [REPORT_HEAL] = {"heal", "a heal report", BOTH | REPORT_KEY(REPORT_AMOUNT), 0, apply_heal, check_heal,
                     .adds_to_memory = true},
};

static const struct field keys[REPORT_KEY_COUNT] = {
    [REPORT_TYPE] = {MEMBER(struct report, type), CHOICES(report_forms)},
    [REPORT_ACTOR] = {MEMBER(struct report, actor), FIELD_NAME},
    [REPORT_TARGET] = {MEMBER(struct report, target), FIELD_NAME},
    [REPORT_DAMAGE] = {MEMBER(struct report, damage), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_DURATION] = {MEMBER(struct report, duration), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_CLEAR] = {MEMBER(struct report, clear), FIELD_FLAG},
    [REPORT_POSITION] = {MEMBER(struct report, position), FIELD_VECTOR},
    [REPORT_RANGE] = {MEMBER(struct report, range), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_SPACE] = {MEMBER(struct report, space), FIELD_NAME},
    [REPORT_CRIME_NAME] = {MEMBER(struct report, crime), FIELD_NAME},
    [REPORT_VALUE] = {MEMBER(struct report, value), FIELD_NUMBER, .max = NUMBER_LIMIT},
    [REPORT_FIELD] = {MEMBER(struct report, field), FIELD_NAME},
    [REPORT_AMOUNT] = {MEMBER(struct report, amount), FIELD_NUMBER, .min = -NUMBER_LIMIT,
                       .max = NUMBER_LIMIT},
};

const struct field_table report_fields = {keys, REPORT_KEY_COUNT};
