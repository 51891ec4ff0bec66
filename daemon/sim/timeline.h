/* Working through a world's agenda, and the clock that leads from one instant to the next. */
#pragma once

#include "sim/world.h"

/* Ends an update's changes: what they have noted is now to be done. */
void timeline_open(struct world *world);

/* Sends the clock on to a later time. Nothing happens until timeline_work(). */
void timeline_advance_to(struct world *world, int64_t until_ms);

/* Does about `budget` scans' worth of what is outstanding, where an attack counts as a scan. Returns whether
 * all is done; until then the world is in mid-change, and must be neither read nor updated. */
bool timeline_work(struct world *world, uint32_t budget);

/* The next time at which anything may happen by itself, or NEVER. */
int64_t timeline_next_ms(struct world *world);
