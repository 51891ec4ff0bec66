/* Acting on a scan's decision: the NPC's memory, its state and the events. */
#pragma once

#include "sim/world.h"

/* Scans an NPC now. */
void outcome_scan(struct world *world, struct actor *npc);
