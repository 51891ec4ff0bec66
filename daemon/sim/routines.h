/* Keeping to a routine: its checks, and what interrupts it. See docs/routines.md. */
#pragma once

#include "sim/world.h"

/* For an NPC that has a routine. */
void routines_check(struct world *world, struct actor *npc);

/* For one that has checked it, and whose scan has decided on that action but not yet adopted it. */
void routines_note_decision(struct world *world, struct actor *npc, enum action action);

/* For one that sleeps by its routine, and is being woken by something else. */
void routines_disturb(struct world *world, struct actor *npc);

/* These three are for any actor: one whose `routine` has changed; one whose `home` an entry has changed; and
 * one that has left play or changed space. */
void routines_note_change(struct world *world, struct actor *actor);
void routines_note_home(struct world *world, struct actor *actor);
void routines_drop_post(struct world *world, struct actor *actor);
