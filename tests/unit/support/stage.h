/* Playing scripts (see script.h) on a real world, as its owner, the client "game". */
#pragma once

#include "rules/action.h"
#include "sim/timeline.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/script.h"

#define STAGE_CLIENT "game"

/* An empty world with a manual clock. */
struct world *stage_create(void);

/* Checks and applies an update, and leaves its scans, attacks and step undone. A refusal fails the test. */
void stage_apply(struct world *world, const struct update *update);

/* Works off the agenda in slices of random size. */
void stage_finish(struct world *world, struct random *random);

/* Applies a script and works off all that follows from it. */
void stage_play(struct world *world, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The actor must exist. */
struct actor *stage_actor(const struct world *world, const char *id);

/* Fails the test unless world_validate() passes. stage_finish() calls it. */
void stage_validate(const struct world *world);
