/* A runner's main loop: its clock, its jobs and its maintenance, in short steps. */
#pragma once

#include "service/runner.h"

/* Works until the deadline (of uv_hrtime()), or a step past it. Returns whether there is more to do at once.
 */
bool runner_work(struct runner *runner, uint64_t deadline_ns);

/* The rest are for between turns. */

/* Whether the world and its jobs are so small that no step can be long. */
bool runner_is_light(const struct runner *runner);

/* The wall time at which an idle runner next has work, or NEVER, unless a job or a commit comes first. */
int64_t runner_next_work_ms(struct runner *runner, int64_t wall_ms);

/* Whether a commit that has come back may have been all that it was waiting for. */
bool runner_needs_turn_after_commit(const struct runner *runner);
