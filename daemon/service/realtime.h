/* Keeping a real-time world level with the wall clock. Its clock stands while nothing can be committed. */
#pragma once

#include "service/runner.h"

/* Starts or stops the clock, as the world's settings and the state of storage require. */
void realtime_review(struct runner *runner, int64_t wall_ms);

/* Sends the world's agenda on to the present. */
void realtime_catch_up(struct runner *runner, int64_t wall_ms);

/* The wall time at which the clock next needs attention, or NEVER. */
int64_t realtime_next_ms(struct runner *runner, int64_t wall_ms);
