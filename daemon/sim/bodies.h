/* Bodies, under the living rules. A death is *news* until MAX_FINDERS NPCs know of it, or the dead one lives
 * again. */
#pragma once

#include "sim/nearest.h"
#include "sim/scan.h"

/* For an actor that has just died, before it is withdrawn from its fights; and for one that is created dead.
 */
void bodies_note_death(struct world *world, struct actor *actor);
void bodies_lay_out(struct world *world, struct actor *actor);

/* Its death is news no more. */
void bodies_forget(struct world *world, struct actor *actor);

/* The nearest MAX_FINDERS NPCs that see the place where it fell. */
void bodies_find_onlookers(const struct world *world, const struct actor *body, struct nearest *onlookers);

/* After an update's sight reports: those who see each of its deaths know of it. */
void bodies_settle(struct world *world);

/* The nearest body that the NPC senses and does not know of, or NULL. */
struct actor *bodies_find(const struct scan *scan, bool needs_clear_sight);

uint32_t bodies_count_knowing(const struct world *world, const struct actor *body);

void bodies_announce(struct world *world, struct actor *finder, struct actor *body);
