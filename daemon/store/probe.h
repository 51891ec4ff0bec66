/* Finding out whether storage that has failed works again. */
#pragma once

#include "store/sweeper.h"

/* Tries all that writing takes, and changes no data. Call it on the writer's thread, with its connection.
 * Returns SQLite's result. */
int probe_run(sqlite3 *connection, struct sweeper *sweeper);
