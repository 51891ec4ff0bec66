/* What follows a commit: its changes become visible to callers, and its jobs are answered. */
#pragma once

#include "service/commit.h"

/* For a commit that has come back from storage, and which this frees. Schedule its runner afterwards. */
void completion_handle(struct commit *commit);
