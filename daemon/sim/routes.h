/* Ways across a space's ground and through its links. */
#pragma once

#include "nav/ground.h"
#include "sim/world.h"

/* The answer to a query. Its owner frees `points`. */
struct route {
    point_list points;
    double length;
    bool is_complete;
};

/* A way between two points of one space, which may take that space's own links. `space` may be NULL, for one
 * that does not exist. */
void routes_query(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                  struct route *route);
