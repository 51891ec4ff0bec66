/* Guesses which ways walkers are about to take, and has threads that are free find those (see early_paths.h).
 *
 * It looks ahead in two ways. Many may be steered in one instant, as when a door shuts. And many may begin an
 * activity at one hour, though each only at its own check of its routine, over the next few seconds. */
#pragma once

#include "sim/world.h"

/* For each steering of the agenda in turn, before its duties are discharged. Returns NULL if there is no
 * guess, as with no thread free. */
const struct early_path *guess_next_path(struct world *world);
