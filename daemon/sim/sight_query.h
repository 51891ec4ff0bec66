/* With `sight: ask`, a scan that falls due first asks the game what the NPC can see, and waits for the
 * answer. */
#pragma once

#include "sim/world.h"

#define MAX_SIGHT_TARGETS 16
#define SIGHT_WAIT_MS 1000

/* Asks, unless the NPC has asked already. Returns whether the scan is to wait. */
bool sight_query_ask(struct world *world, struct actor *npc);

/* If a scan of this NPC is waiting, has it run at this instant. */
void sight_query_end(struct world *world, struct actor *npc);
