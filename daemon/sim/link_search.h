/* Which links to take to a destination, going by straight lines between them. */
#pragma once

#include "sim/links.h"

#define NO_HOP UINT32_MAX

/* Returns the first hop of a way by links that may be shorter than `bound`, or NO_HOP. It is among the
 * world's `routes.hops`, where each hop's `other` is the next. To a destination in the same space it keeps to
 * that space. */
uint32_t link_search(struct world *world, struct space *space, const struct place *from,
                     const struct destination *to, double bound);
