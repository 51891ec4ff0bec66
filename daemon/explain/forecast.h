/* When a rule would answer otherwise, if nothing happened but that time passed. Each asks the rule itself,
 * and returns NEVER if waiting would not do. */
#pragma once

#include "sim/scan.h"

/* When the weight gets another reason. */
int64_t forecast_weight_ms(const struct encounter *encounter, enum action action);

/* When the decision that the scan has kept stops standing against one that is no more urgent. */
int64_t forecast_commitment_ms(const struct scan *scan);

/* When the NPC stops retreating, even if it has not got home. */
int64_t forecast_retreat_ms(const struct scan *scan);

/* When the NPC will give up the pursuit that it has decided on. */
int64_t forecast_patience_ms(const struct scan *scan);

/* Until when effects keep a field at its present value, at least; NEVER if its effects make no difference. */
int64_t forecast_field_ms(const struct actor *actor, enum actor_field field);

/* When the end of an effect on either of the two, and nothing else, gives the weight another reason. For
 * ACTION_NONE, when it changes whether the other is perceived. */
int64_t forecast_effects_ms(const struct world *world, const struct encounter *encounter, enum action action);
