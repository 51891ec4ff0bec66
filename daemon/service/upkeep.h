/* What a host does between jobs: checkpoints, and dropping old events and keys. */
#pragma once

#include "service/host.h"

/* Does whatever is due. The world must have no news. */
void upkeep_do(struct host *host, int64_t wall_ms);

/* The wall time at which something will next be due, or NEVER. */
int64_t upkeep_next_ms(const struct host *host);

void upkeep_reset(struct host *host);
