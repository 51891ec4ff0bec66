/* What a scan would decide now, and how it would weigh each candidate, from the code that decides. Changes
 * nothing that can be observed. */
#pragma once

#include "sim/scan.h"

/* Why an actor is no candidate. */
enum exclusion {
    EXCLUSION_NONE,
    EXCLUSION_ITSELF,
    EXCLUSION_OTHER_SPACE,
    EXCLUSION_DEAD,
    EXCLUSION_SUSPENDED,
    EXCLUSION_OUT_OF_RANGE
};

/* As in replies. */
extern const char *const exclusion_names[];
extern const char *const sense_names[];

/* Good until the world next changes or explains. */
struct explanation {
    const struct scan *scan;
    struct decision decision;
    const actor_list *candidates; /* the chosen one, then the others, nearest first, then by id */

    /* The candidates to show. With a `target`, that is the only one, or there is none. */
    struct actor *target; /* that was asked about, or NULL */
    enum exclusion exclusion;
    struct actor *const *shown;
    uint32_t shown_count;
};

/* What becomes of a weight. */
enum fate {
    FATE_WEIGHTLESS,
    FATE_CHOSEN,
    FATE_OUT_OF_ACTION,
    FATE_STRAYED,
    FATE_RETREATING,
    FATE_NOT_PERCEIVED,
    FATE_BEYOND_LEASH,
    FATE_TAUNTED,     /* there is no selection */
    FATE_PASSED_OVER, /* by the selection `first` */
    FATE_OUTRANKED,   /* by the selection `best` */
    FATE_OUTWEIGHED,  /* these two befall only a behaviour */
    FATE_OTHER_TARGET,
    FATE_BEHAVIOUR, /* these four befall the option that the selection has taken */
    FATE_ERRAND,
    FATE_COMMITTED,
    FATE_GAVE_UP,
};

struct weighing {
    struct verdict verdict;
    enum fate fate;
    struct option option;     /* from FATE_TAUNTED on */
    enum criterion criterion; /* with FATE_OUTRANKED */
};

/* What the NPC makes of one candidate. */
struct appraisal {
    const struct scan *scan; /* NULL for a watcher's */
    struct actor *other;
    struct encounter encounter;
    enum sense sense;
    bool sight_is_clear, perceived;
    struct awareness awareness;            /* with no chance, for one who is not sensed */
    struct weighing weights[ACTION_COUNT]; /* of those that are weighed */
};

/* `target` may be NULL. At most `limit` candidates are shown. */
struct explanation explain_npc(struct world *world, const struct actor *npc, struct actor *target,
                               uint32_t limit);
struct appraisal explain_candidate(const struct explanation *explanation, struct actor *other);

/* Whether explanations in this world show the action's weight. */
static inline bool explain_shows(const struct settings *settings, enum action action)
{
    return action != ACTION_FLEE || settings->relations;
}

/* Sets `action` to each that they do. */
#define SHOWN_EACH(action, settings)                                                                         \
    WEIGHED_EACH (action, CONCERNS_ANY)                                                                      \
        if (explain_shows(settings, action))

/* What becomes of all weights if the scan ends before it has options. Otherwise FATE_CHOSEN. */
enum fate explain_common_fate(const struct scan *scan);

/* The action whose weight toward the target the decision carries out, or ACTION_NONE. */
enum action explain_weight_behind(const struct scan *scan);

/* Whether the decision is an errand. */
bool explain_is_errand(const struct scan *scan);

/* Whether it is, or would be if the NPC had nothing more urgent to do. */
bool explain_has_errand(const struct scan *scan);

/* The option that the selection has taken, even if a behaviour has displaced it. */
static inline const struct option *explain_selected(const struct scan *scan)
{
    return scan->behaviour ? &scan->displaced : &scan->chosen;
}

/* When the taunt ends that the scan goes by, or NEVER if there is none. */
int64_t explain_taunt_end_ms(const struct scan *scan);

/* When the behaviour that the scan has taken is over. */
int64_t explain_behaviour_end_ms(const struct scan *scan);

/* Whether it has decided to fight without abilities, and finds no place in melee. */
bool explain_waits_for_place(const struct scan *scan);

/* The fields whose values the actor's effects change. */
struct field_mask explain_affected_fields(const struct actor *actor);

/* In game units: how far the NPC sees one of that visibility, and how far it senses outside its view. */
double explain_view_range(const struct actor *npc, double visibility, const struct settings *settings);
double explain_earshot(const struct actor *npc, const struct settings *settings);

/* How near an ordinary player must be for the action to weigh anything, in game units. */
double explain_range(const struct explanation *explanation, enum action action);

/* The NPCs in action that have the actor as a candidate, allies aside: nearest first, then by id. Good until
 * the world is next used. */
const actor_list *explain_watchers(struct world *world, const struct actor *actor);

/* What one of them makes of the actor. It has no weights. */
struct appraisal explain_watcher(const struct world *world, const struct actor *npc, struct actor *actor);
