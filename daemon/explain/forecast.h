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
