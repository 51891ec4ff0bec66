/* A game sends a frame's hits together with what came of them, and reports are applied last. A *last blow* is
 * a hit that would be ignored only because its own update has killed, suspended or removed one of the two, or
 * moved one to another space. This module finds those among an update's reports. */
#pragma once

#include "sim/update.h"

/* Before an update's first change. */
void last_blows_prepare(struct world *world, const struct update *update);

/* After its moves, while allies are still as they were and those to be removed have DUTY_REMOVAL. */
void last_blows_find(struct world *world, const struct update *update);

/* After its reports. */
void last_blows_clear(struct world *world);
