/* The table of actions. The scan, selection, explanations, filters and metrics all go by it. It is in a
 * header so that the compiler can unroll the scan's loops over it. */
#pragma once

#include "rules/rules.h"

/* Toward whom an action can weigh anything, which tells a scan whom it may leave unvisited. */
enum concern {
    CONCERNS_PLAYERS = 1 << 0,
    CONCERNS_FOES = 1 << 1, /* players, and the NPCs that sim/neighbours.h calls foes */
    /* Anyone within `range`, always with FULL_WEIGHT, so only the nearest few NPCs are visited. */
    CONCERNS_NEAREST = 1 << 2,
    CONCERNS_FEARED = 1 << 3,   /* those whom a relation has it fear */
    CONCERNS_CULPRITS = 1 << 4, /* NPCs whose crimes a guard knows of */
    CONCERNS_ANY = CONCERNS_PLAYERS | CONCERNS_FOES | CONCERNS_NEAREST | CONCERNS_FEARED | CONCERNS_CULPRITS,
};

struct action_row {
    const char *name;
    const char *verb; /* as in "the guard would arrest the thief" */
    bool has_no_target;
    bool is_chase; /* its target needs no roll to stay noticed */
    int urgency;   /* the greater wins between equal weights, and breaks a commitment */

    /* The rest are for an action that is weighed. The others are what such an action can turn into, or
     * errands. */
    struct verdict (*weigh)(const struct encounter *encounter);
    enum concern concerns;
    bool is_leashed; /* it is not begun on one who stands beyond the NPC's leash */

    /* Each is optional, but CONCERNS_NEAREST needs a range, a range its name, and terms their `sum`. */
    bool (*is_possible)(
        const struct encounter *alone); /* false spares the search for the nearest; it has no `other` */
    double (*range)(const struct actor *npc, const struct settings *settings); /* in rule units */
    const char *range_name;                                                    /* as in "the look range" */
    struct terms (*terms)(const struct encounter *encounter);                  /* of a weight that is a sum */
    const char *sum; /* the words before it; see `reasons` */
};

static const struct action_row actions[ACTION_COUNT] = {
    [ACTION_NONE] = {"none", "do nothing", .has_no_target = true},
    [ACTION_LOOK_AT] = {"look_at", "look at", .urgency = 10, look_weight, CONCERNS_NEAREST,
                        .is_possible = look_could_begin, .range = look_range, "look"},
    [ACTION_GREET] = {"greet", "greet", .urgency = 20, greet_weight, CONCERNS_PLAYERS, .range = greet_range,
                      "greeting"},
    [ACTION_FIGHT] = {"fight", "attack", .is_chase = true, .urgency = 30, fight_weight,
                      CONCERNS_FOES | CONCERNS_CULPRITS, .is_leashed = true, .terms = fight_terms,
                      "the urge to fight is"},
    [ACTION_UPHOLD_LAW] = {"uphold_law", "arrest", .is_chase = true, .urgency = 40, law_weight,
                           CONCERNS_PLAYERS | CONCERNS_CULPRITS, .is_leashed = true, .terms = law_terms,
                           "a bounty of {other.bounty} weighs"},
    [ACTION_FLEE] = {"flee", "flee from", .is_chase = true, .urgency = 50, flee_weight,
                     .concerns = CONCERNS_FEARED},
    [ACTION_SEARCH] = {"search", "search for", .urgency = 28},
    [ACTION_RETURN] = {"return", "go home", .has_no_target = true, .urgency = 22},
    [ACTION_INVESTIGATE] = {"investigate", "investigate", .urgency = 24},
    [ACTION_REPORT] = {"report", "report a crime to", .urgency = 26},
    [ACTION_CUSTOM] = {"custom", "turn to", .urgency = 21},
};

/* Whether the action is one that an NPC can tire of. */
static inline bool action_is_pursuit(enum action action)
{
    return actions[action].is_chase || action == ACTION_SEARCH;
}

/* Whether it is one that any errand displaces, and that leaves the NPC to its routine. */
static inline bool action_is_idle(enum action action)
{
    return actions[action].urgency <= actions[ACTION_CUSTOM].urgency;
}

/* Whether it is at most a look or a greeting. */
static inline bool action_is_casual(enum action action)
{
    return actions[action].urgency <= actions[ACTION_GREET].urgency;
}

/* Sets `action` to each that is weighed and has one of those concerns, in the order of the table. */
#define WEIGHED_EACH(action, wanted)                                                                         \
    for (enum action action = 0; action < ACTION_COUNT; action++)                                            \
        if (actions[action].concerns & (wanted))

/* Whether the other is the target of a chase or a marked opponent, and not concealed. */
static inline bool senses_could_track(const struct encounter *encounter)
{
    const struct actor_state *state = &encounter->npc->state;
    bool is_chased = actor_original(encounter->other) == state->target && actions[state->action].is_chase;
    return (is_chased || actor_has_marked(encounter->npc, encounter->other)) &&
           !actor_is_concealed(encounter->other);
}
