/* The part of a random update that has effects, threat, abilities, behaviours and routines. */
#pragma once

#include "tests/unit/support/generator.h"

/* Adds to the text of the turn, which has been counted. */
void generator_say_roles(struct generator *generator, const struct world *world);
