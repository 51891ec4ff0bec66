/* What a job does to its world, before and after the world has worked through its agenda. */
#pragma once

#include "service/runner.h"

/* Refuses the job, setting its error, or makes its changes. */
void job_begin(struct job *job, struct runner *runner);

/* Refuses an update whose work on the agenda has passed a limit. Returns false if it must now be undone. */
bool job_check_progress(struct job *job, struct runner *runner);

/* Returns whether the job's own work is done. */
bool job_work(struct job *job, const struct runner *runner);

/* Sends the changes to the database, and has the job present its results. */
void job_conclude(struct job *job, struct runner *runner);

/* What must wait until the job has been committed. */
void job_take_effect(const struct job *job, struct runner *runner);
