/* A runner's turn on the loop: its clock, its jobs and its maintenance, in slices short enough for other
 * worlds. */
#pragma once

#include "service/runner.h"

/* Works until the deadline (of uv_hrtime()), then has the runner scheduled again; or until there is nothing
 * to do, then sets its timer. A runner with no world and nothing waiting is destroyed. */
void turns_work(struct runner *runner, uint64_t deadline_ns);
