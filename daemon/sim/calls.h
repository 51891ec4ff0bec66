/* Calls for help. */
#pragma once

#include "sim/world.h"

/* `foe` is an opponent of the caller, who may be a player. Those who answer are roused. */
void calls_make(struct world *world, struct actor *caller, struct actor *foe);
