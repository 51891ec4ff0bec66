/* Drawing an NPC's attention between its scans: waking it, and giving it a lead. */
#pragma once

#include "sim/world.h"

/* Returns whether it was asleep. The caller must have it scanned. */
bool attention_wake(struct world *world, struct actor *actor, enum reason reason);

/* Whether the NPC is free to take such a lead. */
bool attention_is_free(const struct world *world, const struct actor *npc, enum action action,
                       enum reason reason);

/* `target` may be NULL. The caller must have the NPC scanned. */
void attention_draw(struct world *world, struct actor *npc, enum action action, enum reason reason,
                    const struct actor *target, struct vec3 point);
