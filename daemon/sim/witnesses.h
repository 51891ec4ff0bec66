/* Who hears a blow: those within fAlarmRadius of its victim. */
#pragma once

#include "sim/world.h"

/* How many last blows on its allies an NPC takes in from one update. */
#define MAX_BLOWS_WITNESSED 64

/* Gives each last blow whose victim is gone its witnesses: the NPCs in earshot that are the victim's allies.
 */
void witnesses_find(struct world *world);

/* Prompts each victim on the agenda, and the guards and allies in earshot of it; also the guards in earshot
 * of each last blow. */
void witnesses_prompt(struct world *world);
