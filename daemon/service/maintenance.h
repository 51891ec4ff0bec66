/* What a runner does between jobs: checkpoints, and dropping old events and keys. */
#pragma once

#include "service/runner.h"

/* Does whatever is due. The world must have no unsaved changes. */
void maintenance_do(struct runner *runner, int64_t wall_ms);

/* The wall time at which something will next be due, or NEVER. */
int64_t maintenance_next_ms(const struct runner *runner);
