/* Checking a path against the triangles and doors themselves, with no help from the navmesh. */
#pragma once

#include "nav/ground.h"

struct scene {
    const struct level *level; /* or NULL */
    struct frame frame;
    const struct door *doors;
    uint32_t door_count;
};

/* Returns what is wrong and where, or NULL. */
const char *path_fault(const struct scene *scene, const point_list *points, struct vec3 *where);

double path_length(const point_list *points);
