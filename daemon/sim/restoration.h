/* Filling a new world with actors from their dossiers. They may name each other in any order, so their ties
 * are made once all have come. */
#pragma once

#include "sim/dossier.h"

/* All zeroes but for the first two members is ready for use. */
struct restoration {
    struct world *world;
    bool is_partial; /* ties to actors that never come are dropped, rather than refused */

    struct buffer ties;
};

/* The world must have no actor of that id. */
struct actor *restoration_add(struct restoration *restoration, const struct dossier *dossier);

/* After the last actor. Fails if the dossiers contradict each
 * other, and the world is then of no use. */
bool restoration_tie(struct restoration *restoration, struct error *error);

void restoration_free(struct restoration *restoration);
