/* Getting away from another actor. */
#pragma once

#include "sim/walker.h"

/* Has it run from one whom it last saw at `danger`, to somewhere that it can get to; or cower, if it is
 * cornered. */
void flee_from(struct walker *walker, const struct actor *other, struct vec3 danger);

/* For one that fights from afar: has it give way to a target that has come too close, as any within `least`
 * has. Returns whether it is doing so. */
bool flee_keep_range(struct walker *walker, const struct actor *target, double reach, double least);
