/* The decision of a scan (steps 1 to 7 of docs/rules.md). Deciding changes nothing: outcome.h acts on a
 * decision, and explain.h shows one, so an explanation can't differ from what a scan would do. */
#pragma once

#include "rules/action.h"
#include "sim/world.h"

void scan_decide(struct scan *scan, const struct world *world, const struct actor *npc);

/* Why an NPC is out of action, or REASON_NONE. */
enum reason scan_idle_reason(const struct actor *npc);

/* How the NPC of the last decision stands to another actor in its space. */
struct encounter scan_encounter(const struct scan *scan, const struct actor *other);
bool scan_perceives(const struct world *world, const struct encounter *encounter);

/* Step 2 for one opponent: whether the NPC keeps it, and whether it perceives it. `other` is its actor, or an
 * overlay of that. */
bool scan_keeps(const struct scan *scan, const struct opponent *opponent, const struct actor *other,
                bool *perceived);

/* Step 5, for an actor that is taken to be perceived unless it is an opponent known not to be. Returns
 * whether there is such an option. */
bool scan_find_option(const struct scan *scan, struct actor *other, const struct encounter *encounter,
                      enum action action, struct option *option);

/* The candidates whose sight could change the NPC's scan, those that matter most first. */
const actor_list *scan_sight_targets(struct scan *scan, const struct world *world, const struct actor *npc);
