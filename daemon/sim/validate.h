/* A check on ourselves, for tests: whether all that a world keeps twice over agrees. */
#pragma once

#include "sim/world.h"

/* The agenda must be done. It reads the whole world, and the error names the first fault. */
bool world_validate(const struct world *world, struct error *error);
