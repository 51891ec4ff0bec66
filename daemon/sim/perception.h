/* Whom an NPC can weigh at all: its candidates, and which of them it perceives. */
#pragma once

#include "sim/sight.h"

static inline bool scan_perceives(const struct world *world, const struct encounter *encounter)
{
    return encounter_in_range(encounter) && awareness_holds(encounter) &&
           sight_is_clear(world, encounter->npc, encounter->other);
}

/* Whether an actor that has not come from the index, and may be NULL, can be a candidate. */
static inline bool scan_has_at_hand(const struct scan *scan, const struct actor *other)
{
    return other && other != scan->npc && other->space == scan->npc->space && other->in_play;
}
