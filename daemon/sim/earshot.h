/* Who hears a blow. */
#pragma once

#include "sim/world.h"

/* Prompts each victim on the agenda, and the guards and allies within fAlarmRadius of it. */
void earshot_prompt(struct world *world);
