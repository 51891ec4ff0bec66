/* Whether an NPC can see another actor: by the game's last report, else by the terrain of their space. */
#pragma once

#include "sim/world.h"

bool sight_is_clear(const struct world *world, const struct actor *npc, const struct actor *other);

/* Whether the NPC can see nobody unless a report says so, as it asks the game or has its head in a box or a
 * shut door. */
bool sight_needs_reports(const struct world *world, const struct actor *npc);

/* Returns NULL if the game has said nothing of the two. */
const struct sight_report *sight_find_report(const struct actor *npc, const struct actor *other);

/* Returns NULL if the report has lapsed. */
struct actor *sight_report_target(const struct world *world, const struct sight_report *report);

void sight_store_report(struct world *world, struct actor *npc, const struct actor *other, bool clear);

/* Ends the reports from and about an actor that has changed space. */
void sight_forget(struct world *world, struct actor *actor);

/* If a scan of this NPC is waiting for a report, has it run at this instant. */
void sight_end_wait(struct world *world, struct actor *npc);
