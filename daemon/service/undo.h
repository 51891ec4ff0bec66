/* Refusing an update that has been applied already, because its work turns out to pass a limit. How many
 * attacks and events an update leads to can't be known beforehand, and any sound bound would refuse most
 * long steps that are harmless.
 *
 * Nothing of an update counts in the database before its last commit, so the world is simply loaded again.
 * Unlike a world that is lost, it keeps its jobs, and its subscribers go on reading what is committed. */
#pragma once

#include "service/runner.h"

/* For the job under way, whose error has been set. The runner is then at STAGE_UNDOING. */
void undo_begin(struct runner *runner);

/* Call this once no commit is in flight. The job is then left to be concluded like any that is refused. */
bool undo_finish(struct runner *runner, struct error *error);
