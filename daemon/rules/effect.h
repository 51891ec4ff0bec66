/* Timed effects: see docs/roles.md. actor.h reads stats through them. */
#pragma once

#include "rules/actor.h"

bool effect_can_touch(enum actor_field field);

/* When the first of the actor's effects ends, or NEVER. */
int64_t effects_next_end_ms(const struct actor *actor);
