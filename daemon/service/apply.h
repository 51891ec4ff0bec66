/* What a job does to its world, before and after the world has worked through its agenda. */
#pragma once

#include "service/runner.h"

/* Refuses the job, setting its error, or makes its changes. */
void apply_begin(struct job *job, struct runner *runner);

/* Refuses an update whose work on the agenda has passed a limit. Returns false if it must now be undone. */
bool apply_check_progress(struct job *job, struct runner *runner);

/* Does a little of the job's own `work`, and returns whether none is left. */
bool apply_work(struct job *job, struct runner *runner);

/* An import, a level or much text for a recording is saved in parts, ahead of the commit that makes it count.
 * The first says whether one is left. */
bool apply_has_parts(const struct job *job, struct runner *runner);
void apply_save_part(const struct job *job, struct runner *runner);

/* Sends the changes to the database, and has the job write its reply. */
void apply_conclude(struct job *job, struct runner *runner);
