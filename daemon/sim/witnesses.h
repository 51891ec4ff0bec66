/* Who hears a blow: those within fAlarmRadius of its victim. */
#pragma once

#include "sim/world.h"

/* How many last blows on its allies an NPC takes in from one update. */
#define MAX_BLOWS_WITNESSED 64

/* Gives each last blow whose victim is gone its witnesses: the victim's allies, of the NPCs that hear it. */
void witnesses_find(struct world *world);

/* Prompts each victim on the agenda, and the guards and allies that hear it; also the guards that hear each
 * last blow. */
void witnesses_prompt(struct world *world);
