/* Errands are what an NPC does because of what it remembers, when no option is more urgent: step 8 of a scan.
 * These fill in the scan's `decision` and `plan`, and change nothing else. */
#pragma once

#include "sim/scan.h"

/* Sets the plan's culprit and guard, if the NPC has a crime to tell of and there is a guard to hear it. */
void errands_find_guard(struct scan *scan);

/* Whether that guard is near enough to be told now. */
bool errands_can_tell(const struct scan *scan);

/* What has become of the lead that the NPC had. */
struct lead errands_standing_lead(const struct scan *scan);

/* Decides on the most urgent errand, if there is any. The plan has the standing lead, and may get another. */
void errands_choose(struct scan *scan);

/* Decides on the plan's lead, if it has one. */
void errands_follow_lead(struct scan *scan);
