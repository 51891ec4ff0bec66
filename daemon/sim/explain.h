/* What a scan would decide now, and how it would weigh each candidate. Changes nothing that can be observed.
 */
#pragma once

#include "sim/world.h"

/* Good until the world next changes or explains. */
struct explanation {
    const struct scan *scan;
    struct decision decision;
    const actor_list *candidates; /* the chosen one, then the others, nearest first, then by id */
};

struct appraisal {
    struct encounter encounter;
    bool sight_is_clear, perceived;
    struct awareness awareness;
    struct verdict weights[ACTION_UPHOLD_LAW + 1]; /* from ACTION_LOOK_AT */
};

struct explanation explain_npc(struct world *world, const struct actor *npc);
struct appraisal explain_candidate(const struct explanation *explanation, const struct actor *other);
