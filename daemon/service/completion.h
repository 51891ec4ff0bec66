/* What follows a commit, on the loop: its changes become visible to callers, and its jobs are answered. */
#pragma once

#include "service/commit.h"

/* Whether the commit must wait for a runner that is away. Later ones must then wait behind it. */
bool completion_needs_runner(const struct commit *commit);

/* For a commit that has come back from storage, and which this frees. */
void completion_handle(struct commit *commit);

/* For a job that has been refused, or all of whose changes are committed. */
void completion_finish_job(struct job *job);
