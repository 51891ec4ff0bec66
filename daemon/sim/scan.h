/* Perceiving, weighing and choosing: steps 1 to 7 of a scan in docs/rules.md. decide.h adds the rest. */
#pragma once

#include "rules/action.h"
#include "sim/perception.h"
#include "sim/world.h"

/* Leaves in `decision` what those steps come to. */
void scan_choose(struct scan *scan, const struct world *world, const struct actor *npc);

/* Why an NPC is out of action, or REASON_NONE. */
enum reason scan_idle_reason(const struct actor *npc);

/* How the NPC of the last decision stands to another actor in its space. */
struct encounter scan_encounter(const struct scan *scan, const struct actor *other);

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
