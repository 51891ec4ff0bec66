/* What a scan does to the world: to the NPC's memory, its state and the events. */
#pragma once

#include "sim/world.h"

/* Scans an NPC now. `early` is what has been decided ahead for it, or NULL. */
void outcome_scan(struct world *world, struct actor *npc, const struct early_decision *early);

/* With `sight: ask`, a scan that falls due first asks the game what the NPC can see, unless it has asked
 * already. Returns whether the scan is to wait for the answer. */
bool outcome_ask_sight(struct world *world, struct actor *npc);
