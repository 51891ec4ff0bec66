/* Places on the ground, and the points of a way between them. */
#pragma once

#include "base/list.h"
#include "base/vec3.h"

typedef LIST(struct vec3) point_list;

/* A point on the ground. It is good until a door changes. */
struct place {
    struct vec3 point;
    uint64_t polygon;
    uint32_t island; /* two places have the same one if and only if a path joins them */
};
