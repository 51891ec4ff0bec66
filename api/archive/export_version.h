/* An export has the lowest version that can hold its world, so that older releases read it where they can. */
#pragma once

#include "sim/world.h"

/* It reads every actor. */
unsigned export_version_of(const struct world *world);

/* The settings that a version has. */
struct field_mask export_version_settings(unsigned version);
