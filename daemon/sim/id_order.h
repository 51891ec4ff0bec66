/* A world's actors in the order of their ids, for listing them page by page.
 *
 * The order takes 8 bytes for each actor. It is worked out when it is first asked for, and dropped once many
 * actors have come or gone. Until then newcomers wait in a short list of their own, and those who have gone
 * are passed over. All zeroes is an order that has not been asked for. */
#pragma once

#include "sim/actor_array.h"

typedef LIST(struct actor_ref) ref_list;

struct id_order {
    bool is_kept;
    ref_list settled, newcomers;
    uint32_t changes;        /* since it was worked out */
    uint32_t changes_sorted; /* as of the last sorting of the newcomers */
};

/* For an actor that has just come into the world, and for one that is leaving it. */
void id_order_add(struct id_order *order, const struct actor *actor);
void id_order_remove(struct id_order *order);

/* Calls `visit` for each actor whose id comes after that one, in order, until it returns false. */
typedef bool actor_visitor(struct actor *actor, void *context);
void id_order_visit(struct id_order *order, const struct actor_array *actors, const char *after,
                    actor_visitor *visit, void *context);

void id_order_free(struct id_order *order);
