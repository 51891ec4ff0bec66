/* What the game's reports do. */
#pragma once

#include "sim/update.h"

/* `target` is NULL for a truce. */
void report_apply(struct world *world, const struct report *report, struct actor *actor,
                  struct actor *target);

/* In place of its report. */
void report_apply_last_blow(struct world *world, struct last_blow *blow);
