/* The rules of docs/rules.md, as pure functions: one file each, with the rows in the order of its tables. */
#pragma once

#include "base/dice.h"
#include "rules/actor.h"

/* An NPC considering another actor. */
struct encounter {
    const struct actor *npc, *other;
    const struct settings *settings;
    int64_t now_ms;
    double span;     /* in game units */
    double distance; /* in rule units */

    /* What the NPC remembers of the other, once the scan's memory step is done. */
    bool is_opponent;
    bool greeted;
};

/* An encounter in which the NPC remembers nothing. */
static inline struct encounter encounter_between(const struct actor *npc, const struct actor *other,
                                                 const struct settings *settings, int64_t now_ms)
{
    double span = vec3_span(npc->position, other->position);
    return (struct encounter){npc, other, settings, now_ms, span, span * settings->scale, false, false};
}

static inline bool encounter_in_range(const struct encounter *encounter)
{
    return encounter->distance <= encounter->settings->scan_range;
}

static inline int roll(const struct settings *settings, const struct actor *a, const struct actor *b,
                       int64_t n)
{
    if (settings->fixed_roll >= 0) return (int)settings->fixed_roll;
    return dice_roll((uint64_t)settings->seed, a->hash, b->hash, (uint64_t)n);
}

/* The named numbers that a weight goes by, for explanations. */
struct terms {
    struct term {
        const char *name;
        double number;
    } items[8];
    unsigned count;
};

/* awareness.c */
struct awareness {
    double stealth, vigilance;
    int roll;
    double notice_chance;
    bool noticed;
};
struct awareness awareness_check(const struct encounter *encounter);
/* Whether the other is noticed, or is a target that needs no roll. */
bool awareness_holds(const struct encounter *encounter);
/* When the NPC's rolls are next made anew. */
int64_t awareness_next_roll_ms(const struct encounter *encounter);

/* look.c */
struct verdict look_weight(const struct encounter *encounter);
bool look_is_possible(const struct actor *npc);
double look_range(const struct actor *npc, const struct settings *settings);

/* greet.c */
struct verdict greet_weight(const struct encounter *encounter);
/* In rule units: how near the NPC greets, and how far away it forgets having done so. */
double greet_range(const struct actor *npc, const struct settings *settings);
double greet_memory_range(const struct encounter *encounter);
/* Whether a player in the NPC's space is far enough away to be greeted anew. */
bool greet_is_forgotten(const struct encounter *encounter);

/* fight.c */
struct terms fight_terms(const struct encounter *encounter);
struct verdict fight_weight(const struct encounter *encounter);
/* Bounds on the NPC's urge against anyone but a werewolf, which may be infinite: the most that it can be from
 * a distance on; and a distance, perhaps negative, beyond which it is less than `weight`. */
double fight_ceiling(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double distance);
double fight_horizon(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double weight);
/* The distance that aggression and fear go by: fliers and swimmers discount height. */
double fight_distance(const struct encounter *encounter);
/* What being that far apart adds to aggression, and to fear. */
double fight_distance_term(const struct settings *settings, double distance);

/* law.c */
struct verdict law_weight(const struct encounter *encounter);
struct terms law_terms(const struct encounter *encounter);

/* fear.c: an NPC flees where this reaches FULL_WEIGHT. */
double fear_rating(const struct encounter *encounter);

/* leash.c */
/* How far from home the NPC may be just now, in game units. */
double leash_slack(const struct actor *npc, const struct settings *settings, int64_t now_ms);
bool leash_has_strayed(const struct actor *npc, const struct settings *settings, int64_t now_ms);
bool leash_forbids(const struct encounter *encounter, enum action action);

/* attack.c */
int64_t attack_delay_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms);

/* storm.c */
bool storm_shields(const struct actor *actor, struct vec3 wind, const struct settings *settings);

/* selection.c */
struct option {
    struct actor *other;
    enum action action; /* ACTION_NONE, with a weight of 0, stands for having no option */
    struct verdict verdict;
    bool perceived, is_opponent;
    double threat, span;
};
/* `best`: each of these breaks the ties of the one before. */
enum criterion {
    BY_RUNNING_FIGHT,
    BY_WEIGHT,
    BY_URGENCY,
    BY_PERCEPTION,
    BY_THREAT,
    BY_PLAYER,
    BY_TARGET,
    BY_DISTANCE,
    BY_ID
};
struct ranking {
    bool first_wins;
    enum criterion criterion;
};
/* `target` is the NPC's, or NULL. */
struct ranking selection_rank(const struct option *a, const struct option *b, const struct actor *target);
double selection_felt_threat(const struct option *option, const struct actor *target);
static inline bool selection_prefers(const struct option *a, const struct option *b,
                                     const struct actor *target)
{
    return selection_rank(a, b, target).first_wins;
}
/* `first`: whether an option takes the place of the one taken so far. */
bool selection_displaces(const struct option *option, const struct option *taken);
