/* Alert scans. A busy NPC has a timer for its next one. Those that only have a player near are found anew
 * each time, by a search round each player, so that the NPCs far from any cost nothing. */
#pragma once

#include "sim/world.h"

/* When the next search round the players is due, or NEVER. This and alerts_collect() are only for a world
 * whose `alert_interval` is not 0. */
int64_t alerts_next_ms(const struct world *world);

/* Adds to the agenda's scans, with DUTY_ALERT, the NPCs whose alert scan is due now. Timers have fired. */
void alerts_collect(struct world *world);

/* When the NPC is next scanned, if nothing changes. */
int64_t alerts_next_scan_ms(const struct world *world, const struct actor *npc);
