/* Who hears a noise, and what each of them makes of it. */
#pragma once

#include "sim/update.h"

/* `maker` may be NULL. */
void noise_make(struct world *world, const struct report *report, const struct actor *maker);
