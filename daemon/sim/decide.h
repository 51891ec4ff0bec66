/* The decision of a scan: steps 1 to 10 in docs/rules.md. Deciding changes nothing: outcome.h acts on a
 * decision, and explain.h shows one, so an explanation can't differ from what a scan would do. */
#pragma once

#include "sim/scan.h"

/* Fills in the scan's results. */
void decide(struct scan *scan, const struct world *world, const struct actor *npc);
