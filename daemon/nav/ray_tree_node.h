/* What building a ray tree and searching it share. */
#pragma once

#include "base/lanes.h"
#include "base/list.h"
#include "nav/mesh.h"

/* Set in a child that is a triangle's index, and not a node's. */
#define RAY_TRIANGLE 0x80000000U

/* Below this depth a node's triangles are just dealt into quarters, which ends within 16 more levels. */
#define RAY_CHOSEN_DEPTH 24
#define RAY_STACK_SIZE ((LANES - 1) * (RAY_CHOSEN_DEPTH + 16) + LANES)

/* A lane for each child. One that is not used has a box that is inside out, which nothing enters. */
struct ray_node {
    lanes sides[AXIS_COUNT][2]; /* the least, then the greatest */
    uint32_t children[LANES];
};

struct ray_tree {
    struct mesh mesh;            /* its arrays are borrowed */
    double magnitude;            /* of the largest coordinate */
    LIST(struct ray_node) nodes; /* the root is first */
    struct ray_item *items;      /* only while it is being built */
};
