/* What follows from a `hit` or an `engage` report. */
#pragma once

#include "sim/world.h"

void blows_land(struct world *world, struct actor *attacker, struct actor *victim, double damage);

/* In place of its report; see last_blows.h. */
void blows_land_last(struct world *world, struct last_blow *blow);

void blows_set_on(struct world *world, struct actor *actor, struct actor *other);
