/* What npcd and a service manager tell each other, by the protocols of sd_notify(3) and systemd.exec(5). With
 * no manager, none of this does anything. */
#pragma once

#include <stdbool.h>
#include <uv.h>

/* Whether standard error goes to the journal. */
bool supervisor_takes_log(void);

/* Says that npcd serves. If the manager has a watchdog, the timer then shows it that the loop is turning. */
void supervisor_announce_start(uv_loop_t *loop, uv_timer_t *watchdog);

/* Closes the timer. */
void supervisor_announce_stop(uv_timer_t *watchdog);
