/* A runner's main loop: its clock, its jobs and its maintenance, in steps short enough that other worlds are
 * not kept waiting. */
#pragma once

#include "service/runner.h"

/* Works until the deadline (of uv_hrtime()) at most. Returns whether there is more to do at once. */
bool runner_work(struct runner *runner, uint64_t deadline_ns);

/* The wall time at which an idle runner next has work, or NEVER, unless a job or a commit comes first. */
int64_t runner_next_work_ms(struct runner *runner, int64_t wall_ms);
