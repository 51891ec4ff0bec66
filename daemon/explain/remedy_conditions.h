/* What it would take for a behaviour's conditions to hold. */
#pragma once

#include "explain/prospects.h"
#include "explain/remedy.h"

/* One that makes them all hold, for PROSPECT_CONDITION. */
struct remedy remedy_for_conditions(const struct prospect *prospect, struct arena *arena);
