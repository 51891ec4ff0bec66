/* The members of an actor's `state` that are about its role and its routine. Each is left out if the actor
 * has nothing of the kind. */
#pragma once

#include "sim/world.h"

void encode_taunt(struct buffer *out, const char *key, const struct world *world, const struct actor *npc);
void encode_cooldowns(struct buffer *out, const char *key, const struct world *world,
                      const struct actor *npc);
void encode_effects(struct buffer *out, const char *key, const struct world *world,
                    const struct actor *actor);
void encode_routine(struct buffer *out, const char *key, const struct actor *npc);
