/* Finding out whether storage that has failed works again. */
#pragma once

#include "store/reserve.h"
#include "store/sweeper.h"

/* Call these on the writer's thread. They change no data, and return SQLite's result. */

/* Spends the reserve on copying the log into the file, which frees the space of both. */
int probe_make_room(struct reserve *reserve, struct sweeper *sweeper);

/* Does that, and then tries all that writing takes. */
int probe_run(struct reserve *reserve, struct sweeper *sweeper);
