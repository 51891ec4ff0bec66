/* The part of update_check() that is about behaviours, vars, effects and heals. */
#pragma once

#include "sim/update.h"

/* All zeroes but for the first three members is ready for use. */
struct roles_check {
    const struct world *world;
    const struct update *update;
    struct error *error;

    struct map behaviours;    /* the update's entries */
    struct map vars, effects; /* what the actors or templates that it names will have */
    struct arena arena;
};

bool roles_check_all(struct roles_check *check);
void roles_check_free(struct roles_check *check);
