#include "explain/forecast.h"

/* Longer than any wait that the settings allow. */
#define HORIZON_MS ((int64_t)1 << 28)

struct question {
    struct encounter encounter;
    enum action action;
    bool perceived;
};

static int64_t first_change_ms(struct question question, int (*answer)(const struct question *question))
{
    int present = answer(&question);
    int64_t too_soon = question.encounter.now_ms;
    int64_t enough = question.encounter.now_ms = too_soon + HORIZON_MS;
    if (answer(&question) == present) return NEVER;
    while (enough - too_soon > 1) {
        question.encounter.now_ms = too_soon + (enough - too_soon) / 2;
        *(answer(&question) == present ? &too_soon : &enough) = question.encounter.now_ms;
    }
    return enough;
}

static int reason_of_weight(const struct question *question)
{
    return (int)actions[question->action].weigh(&question->encounter).reason;
}

int64_t forecast_weight_ms(const struct encounter *encounter, enum action action)
{
    return first_change_ms((struct question){*encounter, .action = action}, reason_of_weight);
}

static int is_committed(const struct question *question)
{
    return commitment_holds(&question->encounter, actions[question->action].urgency, question->perceived);
}

int64_t forecast_commitment_ms(const struct scan *scan)
{
    return first_change_ms((struct question){scan_encounter(scan, scan->decision.target), scan->plan.put_off,
                                             scan->decision.perceived},
                           is_committed);
}

static int is_retreating(const struct question *question)
{
    const struct encounter *alone = &question->encounter;
    return patience_is_retreating(alone->npc, alone->settings, alone->now_ms);
}

int64_t forecast_retreat_ms(const struct scan *scan)
{
    struct encounter alone = {scan->npc, .settings = &scan->world->settings, .now_ms = scan->world->now_ms};
    return first_change_ms((struct question){.encounter = alone}, is_retreating);
}
