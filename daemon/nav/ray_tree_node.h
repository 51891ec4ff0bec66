/* What building a ray tree and searching it share. */
#pragma once

#include "base/lanes.h"
#include "base/list.h"
#include "nav/mesh.h"

/* Set in a child that is a triangle's index, and not a node's. */
#define RAY_TRIANGLE 0x80000000U

enum { RAY_HALVES = 2, RAY_WIDTH = RAY_HALVES * LANES };

/* Below this depth a node's triangles are just dealt out evenly, which ends within 11 more levels. */
#define RAY_CHOSEN_DEPTH 16
#define RAY_STACK_SIZE (RAY_WIDTH * (RAY_CHOSEN_DEPTH + 11))

/* A lane for each child. One that is not used has a box that is inside out, which nothing enters. */
struct ray_node {
    lanes sides[AXIS_COUNT][2][RAY_HALVES]; /* the least, then the greatest */
    uint32_t children[RAY_WIDTH];
};

struct ray_triangle {
    float corners[3][AXIS_COUNT];
};

struct ray_tree {
    LIST(struct ray_node) nodes; /* the root is first */

    /* Copies, in the order of the tree, which saves a cache miss for each. A node's worth is spare at the
     * end. */
    struct ray_triangle *triangles;
    size_t triangle_bytes;

    double magnitude;       /* of the largest coordinate */
    struct ray_item *items; /* only while it is being built */
};
