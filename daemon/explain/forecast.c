#include "explain/forecast.h"

#include "explain/overlay.h"

/* Longer than any wait that the settings allow. */
#define HORIZON_MS ((int64_t)1 << 28)

/* What the passing of time is taken to do. */
enum { CLOCK_RUNS = 1 << 0, EFFECTS_END = 1 << 1 };

struct question {
    struct encounter encounter;
    enum action action;
    bool perceived;
    const struct world *world;
};

typedef int answerer(const struct question *question);

static bool has_effects(const struct encounter *encounter)
{
    return actor_has_effects(encounter->npc) || (encounter->other && actor_has_effects(encounter->other));
}

static int answer_at(struct question question, answerer *answer, unsigned passing, int64_t ms)
{
    struct encounter *encounter = &question.encounter;
    if (passing & CLOCK_RUNS) encounter->now_ms = ms;
    if (!(passing & EFFECTS_END) || !has_effects(encounter)) return answer(&question);

    struct overlay npc;
    struct overlay other;
    overlay_init_at(&npc, encounter->npc, ms, encounter->settings);
    encounter->npc = &npc.actor;
    if (encounter->other) {
        overlay_init_at(&other, encounter->other, ms, encounter->settings);
        encounter->other = &other.actor;
    }
    return answer(&question);
}

static int64_t first_change_ms(struct question question, answerer *answer, unsigned passing)
{
    int64_t too_soon = question.encounter.now_ms;
    int64_t enough = too_soon + HORIZON_MS;
    int present = answer_at(question, answer, passing, too_soon);
    if (answer_at(question, answer, passing, enough) == present) return NEVER;
    while (enough - too_soon > 1) {
        int64_t middle = too_soon + (enough - too_soon) / 2;
        *(answer_at(question, answer, passing, middle) == present ? &too_soon : &enough) = middle;
    }
    return enough;
}

static int reason_of_weight(const struct question *question)
{
    return (int)actions[question->action].weigh(&question->encounter).reason;
}

int64_t forecast_weight_ms(const struct encounter *encounter, enum action action)
{
    return first_change_ms((struct question){*encounter, .action = action}, reason_of_weight, CLOCK_RUNS);
}

static int is_committed(const struct question *question)
{
    return commitment_holds(&question->encounter, actions[question->action].urgency, question->perceived);
}

int64_t forecast_commitment_ms(const struct scan *scan)
{
    return first_change_ms((struct question){scan_encounter(scan, scan->decision.target), scan->plan.put_off,
                                             .perceived = scan->decision.perceived},
                           is_committed, CLOCK_RUNS | EFFECTS_END);
}

static int is_retreating(const struct question *question)
{
    const struct encounter *alone = &question->encounter;
    return patience_is_retreating(alone->npc, alone->settings, alone->now_ms);
}

int64_t forecast_retreat_ms(const struct scan *scan)
{
    struct encounter alone = {scan->npc, .settings = &scan->world->settings, .now_ms = scan->world->now_ms};
    return first_change_ms((struct question){.encounter = alone}, is_retreating, CLOCK_RUNS | EFFECTS_END);
}

/* The first end after that time of an effect on the field, or NEVER. */
static int64_t next_end_ms(const struct actor *actor, enum actor_field field, int64_t ms)
{
    int64_t end_ms = NEVER;
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS)
        if (effect->field == field && effect->until_ms > ms) end_ms = MIN(end_ms, effect->until_ms);
    return end_ms;
}

int64_t forecast_patience_ms(const struct scan *scan)
{
    const struct settings *settings = &scan->world->settings;
    if (!scan->plan.has_chase) return NEVER;
    int64_t end_ms = patience_end_ms(scan->npc, &scan->plan.chase, scan->decision.action, settings);
    for (int64_t ms = next_end_ms(scan->npc, ACTOR_PATIENCE, 0); ms != NEVER && ms <= end_ms;
         ms = next_end_ms(scan->npc, ACTOR_PATIENCE, ms)) {
        struct overlay later;
        overlay_init_at(&later, scan->npc, ms, settings);
        end_ms = MAX(ms, patience_end_ms(&later.actor, &scan->plan.chase, scan->decision.action, settings));
    }
    return end_ms;
}

/* A flag lasts as long as its last effect, and a sum may change with its first. */
int64_t forecast_field_ms(const struct actor *actor, enum actor_field field)
{
    if (!effects_touch(actor, field)) return NEVER;
    const union cell *given = actor_cell(actor, field);
    if (actor_field(field)->type != FIELD_FLAG)
        return actor_number(actor, field) == given->number ? NEVER : next_end_ms(actor, field, 0);
    int64_t end_ms = 0;
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS)
        if (effect->field == field) end_ms = MAX(end_ms, effect->until_ms);
    return given->flag ? NEVER : end_ms;
}

static int is_perceived(const struct question *question)
{
    return scan_perceives(question->world, &question->encounter);
}

int64_t forecast_effects_ms(const struct world *world, const struct encounter *encounter, enum action action)
{
    if (!has_effects(encounter)) return NEVER;
    return first_change_ms((struct question){*encounter, action, .world = world},
                           action == ACTION_NONE ? is_perceived : reason_of_weight, EFFECTS_END);
}
