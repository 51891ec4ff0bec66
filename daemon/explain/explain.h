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
    FATE_NOT_PERCEIVED,
    FATE_BEYOND_LEASH,
    FATE_PASSED_OVER, /* by the selection `first` */
    FATE_OUTRANKED,   /* by the selection `best` */
};

struct weighing {
    struct verdict verdict;
    enum fate fate;
    struct option option;     /* from FATE_PASSED_OVER on */
    enum criterion criterion; /* with FATE_OUTRANKED */
};

/* What the NPC makes of one candidate. */
struct appraisal {
    const struct scan *scan; /* NULL for a watcher's */
    struct actor *other;
    struct encounter encounter;
    bool sight_is_clear, perceived;
    struct awareness awareness;
    struct weighing weights[ACTION_COUNT]; /* of those that are weighed */
};

/* `target` may be NULL. At most `limit` candidates are shown. */
struct explanation explain_npc(struct world *world, const struct actor *npc, struct actor *target,
                               uint32_t limit);
struct appraisal explain_candidate(const struct explanation *explanation, struct actor *other);

/* How near an ordinary player must be for the action to weigh anything, in game units. */
double explain_range(const struct explanation *explanation, enum action action);

/* The NPCs in action that have the actor as a candidate, allies aside: nearest first, then by id. Good until
 * the world is next used. */
const actor_list *explain_watchers(struct world *world, const struct actor *actor);

/* What one of them makes of the actor. It has no weights. */
struct appraisal explain_watcher(const struct world *world, const struct actor *npc, struct actor *actor);
