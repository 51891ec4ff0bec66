/* What a layout would cost, found without making it: only the polygons that the doors reach are copied and
 * cut. */
#pragma once

#include "nav/door_area.h"

#define MAX_DOOR_REACH 250000
#define MAX_DOOR_CROWDING 8000000

/* A survey stops as soon as either of the first two passes its limit. */
struct layout_survey {
    uint64_t reach;    /* the polygons within each door's extent, summed over the doors */
    uint64_t crowding; /* the doors that reach a polygon times its pieces, summed over the polygons */
    uint64_t pieces;   /* of the polygons that some door reaches */
};

struct layout_survey layout_survey(const struct navmesh *navmesh, const struct door_area *areas,
                                   uint32_t count);
