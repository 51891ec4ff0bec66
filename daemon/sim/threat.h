/* Threat that comes without a blow: the reports `threat`, `taunt` and `heal`. */
#pragma once

#include "sim/world.h"

void threat_add(struct world *world, struct actor *npc, struct actor *other, double amount);
void threat_taunt(struct world *world, struct actor *npc, struct actor *taunter, int64_t duration_ms);
void threat_note_heal(struct world *world, struct actor *healer, const struct actor *healed, double amount);
