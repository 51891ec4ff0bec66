/* A host's turn on the loop: its clock, its jobs and its upkeep, in slices short enough for other worlds. */
#pragma once

#include "service/host.h"

/* Works until the deadline (of uv_hrtime()), then has the host scheduled again; or until there is nothing to
 * do, then sets its timer. A host with no world and nothing waiting is destroyed. */
void turns_work(struct host *host, uint64_t deadline_ns);
