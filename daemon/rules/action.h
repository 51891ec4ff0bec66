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
    CONCERNS_ANY = CONCERNS_PLAYERS | CONCERNS_FOES | CONCERNS_NEAREST,
};

struct action_row {
    const char *name;
    const char *verb; /* as in "the guard would arrest the thief" */
    bool has_no_target;
    bool is_chase; /* its target needs no roll to stay noticed */

    /* The rest are for an action that is weighed. The others are what such an action can turn into. */
    struct verdict (*weigh)(const struct encounter *encounter);
    enum concern concerns;
    int urgency;     /* the greater wins between equal weights */
    bool is_leashed; /* it is not begun on one who stands beyond the NPC's leash */

    /* Each is optional, but CONCERNS_NEAREST needs a range, a range its name, and terms their `sum`. */
    bool (*is_possible)(const struct actor *npc); /* false spares the search for the nearest */
    double (*range)(const struct actor *npc, const struct settings *settings); /* in rule units */
    const char *range_name;                                                    /* as in "the look range" */
    struct terms (*terms)(const struct encounter *encounter);                  /* of a weight that is a sum */
    const char *sum; /* the words before it; see `reasons` */
};

static const struct action_row actions[ACTION_COUNT] = {
    [ACTION_NONE] = {"none", "do nothing", .has_no_target = true},
    [ACTION_LOOK_AT] = {"look_at", "look at", .weigh = look_weight, CONCERNS_NEAREST, .urgency = 10,
                        .is_possible = look_is_possible, .range = look_range, "look"},
    [ACTION_GREET] = {"greet", "greet", .weigh = greet_weight, CONCERNS_PLAYERS, .urgency = 20,
                      .range = greet_range, "greeting"},
    [ACTION_FIGHT] = {"fight", "attack", .is_chase = true, .weigh = fight_weight, CONCERNS_FOES,
                      .urgency = 30, .is_leashed = true, .terms = fight_terms, "the urge to fight is"},
    [ACTION_UPHOLD_LAW] = {"uphold_law", "arrest", .is_chase = true, .weigh = law_weight, CONCERNS_PLAYERS,
                           .urgency = 40, .is_leashed = true, .terms = law_terms,
                           "a bounty of {other.bounty} weighs"},
    [ACTION_FLEE] = {"flee", "flee from", .is_chase = true},
    [ACTION_SEARCH] = {"search", .verb = "search for"},
    [ACTION_RETURN] = {"return", "go home", .has_no_target = true},
};

/* Sets `action` to each that is weighed and has one of those concerns, in the order of the table. */
#define WEIGHED_EACH(action, wanted)                                                                         \
    for (enum action action = 0; action < ACTION_COUNT; action++)                                            \
        if (actions[action].concerns & (wanted))
