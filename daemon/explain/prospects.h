/* What becomes of each of an NPC's behaviours in the scan that is explained. */
#pragma once

#include "explain/explain.h"
#include "rules/behaviour.h"

/* From PROSPECT_NO_WEIGHT on, each is tested only if those before it are not the cause. */
enum prospect_reason {
    PROSPECT_CHOSEN,
    PROSPECT_RUNNING,
    PROSPECT_NO_WEIGHT,
    PROSPECT_OUT_OF_ACTION,
    PROSPECT_STRAYED,
    PROSPECT_RETREATING,
    PROSPECT_IN_FIGHT,
    PROSPECT_OTHER_TARGET,
    PROSPECT_COOLDOWN,
    PROSPECT_CONDITION,
    PROSPECT_NOBODY,
    PROSPECT_NOT_PERCEIVED,
    PROSPECT_OUTWEIGHED,
    PROSPECT_ERRAND,
    PROSPECT_COMMITMENT,
};

/* As in replies. */
extern const char *const prospect_names[];

/* Of the candidates that are shown, so many have their own prospects. */
#define MOST_WITH_PROSPECTS 20

/* How many players, and how many of the nearest candidates, are looked through for a target or a rival. */
#define MOST_SOUGHT 64

struct prospect {
    const struct explanation *explanation;
    const struct behaviour *behaviour;
    struct actor *other; /* whom it is about, or NULL */
    enum prospect_reason reason;
    struct encounter encounter;
    const struct condition *unmet; /* with PROSPECT_CONDITION: the first in its list */
    uint32_t unmet_count;
    int64_t until_ms; /* of a cooldown, or of one that is chosen or running; else NEVER */
};

/* Toward a candidate, for a behaviour that needs a target. */
struct prospect prospect_toward(const struct explanation *explanation, const struct behaviour *behaviour,
                                struct actor *other);

/* By itself; or toward the target that was asked about, else its own, else whoever is nearest to suiting it.
 */
struct prospect prospect_of(const struct explanation *explanation, const struct behaviour *behaviour);

/* Of the behaviours that could take the place of that option if the two of the encounter were as it has
 * them, the one that would. NULL if there is none. The encounter's `other` may be NULL. */
const struct behaviour *prospect_foresee(const struct scan *scan, const struct encounter *encounter,
                                         const struct option *option);

/* Whether, if the two of the encounter were as it has them, the behaviour would take another target first. */
bool prospect_has_rival_target(const struct prospect *prospect, const struct encounter *encounter);
