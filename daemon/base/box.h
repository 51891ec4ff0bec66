/* Axis-aligned boxes. */
#pragma once

#include "base/memory.h"
#include "base/vec3.h"

struct box {
    struct vec3 min, max;
};

/* A box that holds nothing, and is infinitely far from everything. */
static inline struct box box_empty(void)
{
    return (struct box){vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
}

static inline void box_enclose(struct box *box, struct vec3 min, struct vec3 max)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box->min.along[axis] = MIN(box->min.along[axis], min.along[axis]);
        box->max.along[axis] = MAX(box->max.along[axis], max.along[axis]);
    }
}

static inline bool box_holds(const struct box *box, struct vec3 point)
{
    return point.x >= box->min.x && point.x <= box->max.x && point.y >= box->min.y && point.y <= box->max.y &&
           point.z >= box->min.z && point.z <= box->max.z;
}

/* The first axis on which its min is above its max, or AXIS_COUNT if there is none. */
static inline int box_reversed_axis(const struct box *box)
{
    int axis = 0;
    while (axis < AXIS_COUNT && box->min.along[axis] <= box->max.along[axis]) axis++;
    return axis;
}

static inline double box_square_gap(const struct box *a, const struct box *b)
{
    double square = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        /* Of the two boxes' ends, the pair that face each other; where they overlap, one point twice. */
        double high = MAX(a->min.along[axis], b->min.along[axis]);
        double low = MIN(MIN(a->max.along[axis], b->max.along[axis]), high);
        square += (high - low) * (high - low);
    }
    return square;
}

static inline double box_square_distance(const struct box *box, struct vec3 point)
{
    return box_square_gap(box, &(struct box){point, point});
}
