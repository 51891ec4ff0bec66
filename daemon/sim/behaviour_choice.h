/* The part of a scan that weighs the game's own behaviours: "Choosing" in docs/behaviours.md. */
#pragma once

#include "sim/world.h"

/* After step 6, for an NPC that has behaviours: puts the best in the place of the scan's `chosen`, if it can
 * take that. */
void behaviour_choose(struct scan *scan);

/* Whether the NPC weighs none, given the option that step 6 has taken. */
bool behaviour_is_in_fight(const struct scan *scan, const struct option *option);

bool behaviour_is_running(const struct scan *scan, const struct behaviour *behaviour);

/* The NPC by itself, for the conditions that need no other. */
struct encounter behaviour_alone(const struct scan *scan);
