/* Attack timing. An NPC that is ready but can't strike is not polled: it is considered again when it, its
 * target or its space changes. One with abilities is polled, as much else can make an ability fit. */
#pragma once

#include "sim/world.h"

/* Times the next attack of an NPC that has begun to fight, or has struck. Returns the delay it rolled. */
int64_t attacks_wind_up(struct world *world, struct actor *npc);

/* Puts the actor on the agenda if it can strike now. */
void attacks_consider(struct world *world, struct actor *actor);

/* The same for one that has just scanned, which is when it also tries any abilities. */
void attacks_consider_scanned(struct world *world, struct actor *npc);

/* The same when its timer has run out. One that walks into reach is found on a beat, and not by a timer that
 * may be left over from an earlier path. */
void attacks_consider_timed(struct world *world, struct actor *actor);

/* For one that is on the agenda's list of attacks: makes its attack, if it still can. Returns how much work
 * that may have been, in scans. */
uint32_t attacks_make(struct world *world, struct actor *npc);
