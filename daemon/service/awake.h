/* The time for which the daemon has been awake: the loop's clock, less its pauses. Whatever holds a client to
 * a deadline goes by it, since a client can't be heard by a daemon that is stopped, or in a virtual machine
 * that is paused.
 *
 * A heartbeat reads the clock a few times a second, so a much longer gap between two readings is a pause.
 * libuv's timers know nothing of this, and may fire early by this clock: read it again when one does. */
#pragma once

#include "base/lock.h"

#include <uv.h>

struct awake_clock {
    uv_timer_t heartbeat;
    struct lock lock;
    int64_t read_ms;           /* the time of the latest reading */
    _Atomic int64_t paused_ms; /* all that has been left out */
};

void awake_start(struct awake_clock *clock, uv_loop_t *loop);

/* The clock can still be read afterwards. */
void awake_stop(struct awake_clock *clock);

/* For the loop. Like uv_now(), it stands still until the loop's time is updated. */
int64_t awake_ms(struct awake_clock *clock);

/* For any thread. */
int64_t awake_fresh_ms(struct awake_clock *clock);
