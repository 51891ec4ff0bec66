/* Deciding many scans ahead of their turns: on all free threads, and in the order of the NPCs' slots, which
 * suits the cache. Deciding changes nothing, so this is safe; acting stays in order, on one thread.
 *
 * A decision is used only if nothing that it went by has changed since. Otherwise its scan decides anew, so
 * no result depends on any of this. It rests on two lists, which a new rule must keep true:
 *
 *   - PRIVATE_MEMORIES, in early_decisions.h. A change to one of those spoils only that actor's decision.
 *     Any other change to any actor spoils all.
 *   - goes_by_others(), in lookahead.c. It names the scans that may read others' private memories after all,
 *     which are never decided ahead.
 */
#pragma once

#include "sim/world.h"

/* If there are enough of them, each decides some scans: those that are next on the agenda; and those that
 * fall due after the present instant, which must be over. Neither does anything while decisions are left. */
void lookahead_decide_listed(struct world *world);
void lookahead_decide_due(struct world *world);

/* For each NPC whose turn comes. Returns what has been decided for it, or NULL. */
const struct early_decision *lookahead_take(struct world *world, const struct actor *npc);

/* Fills in the results of the world's scan, as decide() would. Returns false if there is no such decision, or
 * it is spoiled. */
bool lookahead_recall(struct world *world, const struct actor *npc, const struct early_decision *early);

/* For after each turn. */
static inline void lookahead_end_turn(struct early_decisions *ahead)
{
    if (ahead->next == ahead->scans.count) ahead->is_open = false;
}

/* For when the agenda is done. */
void lookahead_finish(struct early_decisions *ahead);
