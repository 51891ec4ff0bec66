/* How a runner's world is made, loaded, dropped and given up on. */
#pragma once

#include "service/runner.h"

/* Each replaces the world: with a new one, which is empty unless there is an `imported` one to take; with
 * none; and with what the database has under this name. */
bool lifecycle_create_world(struct runner *runner, struct world **imported, struct error *error);
void lifecycle_drop_world(struct runner *runner);
bool lifecycle_load(struct runner *runner, struct error *error);

/* Gives up on the world in memory: its jobs fail, and it is loaded again in `delay_ms`, once no commit of it
 * is in flight. With no delay, the jobs that free space wait for that. */
void lifecycle_lose(struct runner *runner, int64_t delay_ms);

/* For a job whose changes are lost with the world. */
void lifecycle_fail_job(const struct runner *runner, struct job *job);

/* Takes back the update under way, whose work has passed a limit. How many attacks and events an update leads
 * to can't be known beforehand, and any sound bound would refuse most long steps that are harmless.
 *
 * Nothing of an update counts in the database before its last commit, so the world is simply loaded again.
 * Unlike a lost world, it keeps its jobs and subscribers. No commit may be in flight. */
bool lifecycle_undo(struct runner *runner, struct error *error);
