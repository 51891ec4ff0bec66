/* Carrying out the `plan` of a scan (see workspace.h). */
#pragma once

#include "sim/world.h"

/* Before the NPC's opponents change: notes whom it gives up on. */
void plans_note_failures(struct world *world, struct actor *npc, const struct scan *scan);

/* The rest, before it takes up the decision. */
void plans_carry_out(struct world *world, struct actor *npc, const struct scan *scan);

/* After it has: the call for help of an NPC that has begun to fight. */
void plans_call_for_help(struct world *world, struct actor *npc, const struct scan *scan);
