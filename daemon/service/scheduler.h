/* Owns the runners, and gives those that have work their turns on the loop. */
#pragma once

#include "service/runner.h"

#include <uv.h>

struct scheduler {
    struct environment *env;
    struct map runners;   /* by "owner:name" */
    struct queue ready;   /* those that have work to do */
    struct tally retired; /* of the runners that are gone */
    uv_idle_t idle;
};

void scheduler_open(struct scheduler *scheduler, uv_loop_t *loop, struct environment *env);
void scheduler_close(struct scheduler *scheduler);

/* Returns NULL if nothing is known under that name. */
struct runner *scheduler_find(const struct scheduler *scheduler, const char *owner, const char *name);

/* The runner is destroyed at the end of any turn that leaves it with no world and nothing to wait for. */
struct runner *scheduler_add(struct scheduler *scheduler, const char *owner, const char *name);

/* Gives the runner a turn soon, but never from within this call. */
void scheduler_wake(struct runner *runner);

/* Gives turns until no runner is ready, without going back to the loop. */
void scheduler_drain(struct scheduler *scheduler);

/* The sum for all runners since the start. */
struct tally scheduler_tally(const struct scheduler *scheduler);
