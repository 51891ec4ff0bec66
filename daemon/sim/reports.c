#include "sim/reports.h"

#include "sim/blows.h"
#include "sim/combat.h"
#include "sim/crimes.h"
#include "sim/mind.h"
#include "sim/noise.h"
#include "sim/sight.h"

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
    [REPORT_NOISE] = {"noise", "a noise report", REPORT_KEY(REPORT_POSITION) | REPORT_KEY(REPORT_RANGE),
                      REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_SPACE), apply_noise,
                      .adds_to_memory = true},
    [REPORT_CRIME] = {"crime", "a crime report", REPORT_KEY(REPORT_ACTOR) | REPORT_KEY(REPORT_CRIME_NAME),
                      REPORT_KEY(REPORT_TARGET) | REPORT_KEY(REPORT_VALUE), apply_crime,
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
};

const struct field_table report_fields = {keys, REPORT_KEY_COUNT};
