/* Getting within reach of another actor, who may be moving. */
#pragma once

#include "sim/walker.h"

/* Returns true, having left the walker as it is, if it should now stand: it is within `reach` with nothing
 * between them. The target is in its space. */
bool approach(struct walker *walker, const struct actor *target, double reach, double speed);

/* Whether approach() would plan a way from out of reach, and where to. Neither changes anything. */
bool approach_is_due(struct walker *walker, const struct actor *target, double reach, double speed);
struct destination approach_find_end(struct walker *walker, const struct actor *target, double reach,
                                     double speed);

/* Whether a path leads to somewhere within reach of the target. */
bool approach_is_possible(struct walker *walker, const struct actor *target, double reach);

bool approach_is_within(const struct walker *walker, const struct actor *target, double reach);
