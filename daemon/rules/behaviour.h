/* A behaviour of the game's own. See docs/behaviours.md. */
#pragma once

#include "rules/condition.h"

#define MAX_BEHAVIOURS 4096

enum behaviour_field {
    BEHAVIOUR_WEIGHT,
    BEHAVIOUR_DURATION,
    BEHAVIOUR_COOLDOWN,
    BEHAVIOUR_WHEN,
    BEHAVIOUR_FIELD_COUNT
};

struct behaviour {
    const char *id;
    double weight, duration, cooldown;
    const struct item_list *when;

    /* Worked out by behaviour_derive(). */
    uint32_t on_self, on_other; /* a bit for each condition, by whether it needs an other */
    double farthest;            /* the span beyond which it holds toward nobody */
    bool is_for_players;        /* and holds toward no NPC */
    bool goes_by_others;        /* by what they are doing */
    uint32_t on_near;           /* those of `on_other` that may fail within `farthest` */

    bool is_unsaved;
};

extern const struct field_table behaviour_fields;

void behaviour_derive(struct behaviour *behaviour);

static inline bool behaviour_needs_target(const struct behaviour *behaviour)
{
    return behaviour->on_other != 0;
}

static inline const struct condition *behaviour_condition(const struct behaviour *behaviour, unsigned place)
{
    return (const struct condition *)behaviour->when->items + place;
}

/* The first of a set of its conditions that does not hold, or NULL. */
static inline const struct condition *behaviour_unmet(const struct behaviour *behaviour, uint32_t conditions,
                                                      const struct encounter *encounter)
{
    for (; conditions; conditions &= conditions - 1) {
        const struct condition *condition =
            behaviour_condition(behaviour, (unsigned)__builtin_ctz(conditions));
        if (!condition_holds(condition, encounter)) return condition;
    }
    return NULL;
}

/* Whether the option that step 6 has taken is part of a fight, and so leaves no room for any behaviour. */
bool behaviours_yield_to(const struct option *option);

/* Whether the behaviour could take the place of any other such option. */
bool behaviour_displaces(const struct behaviour *behaviour, bool is_running, const struct option *option);
