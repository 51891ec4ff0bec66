/* What a runner does between jobs: saving what its clock has led to, checkpoints, and dropping old events and
 * keys.
 *
 * A world left to itself is deterministic: loaded as it was last saved, it does the same again. So what it
 * has done need be saved only before someone sees it. Events are committed at once if it has a subscriber or
 * a recording, and otherwise within seconds; and a world that has no event writes nothing, though its NPCs
 * scan and remember. */
#pragma once

#include "service/runner.h"

/* Does whatever is due. The world's agenda must be done. */
void maintenance_do(struct runner *runner, int64_t wall_ms);

/* The wall time at which something will next be due, or NEVER. */
int64_t maintenance_next_ms(const struct runner *runner);
