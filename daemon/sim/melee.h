/* Taking turns: the places from which a target is struck in melee, of which it has `max_attackers`. */
#pragma once

#include "sim/world.h"

/* How many others hold a place at the target, and need not give it up. */
uint32_t melee_count_others(const struct world *world, const struct actor *npc, const struct actor *target);

/* Whether all the places at the target are held, by anyone. */
bool melee_is_full(const struct world *world, const struct actor *target);

bool melee_has_place(const struct world *world, const struct actor *npc, const struct actor *target);

/* For an NPC that has just struck its target, and has timed its next attack. */
void melee_take_place(struct world *world, struct actor *npc);
