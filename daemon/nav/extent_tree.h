/* A tree of the extents of a navmesh's polygons or doors, to find those in an area or near a point. */
#pragma once

#include "base/list.h"
#include "nav/polygon.h"

#include <math.h>

/* In cells: u, v and height. */
struct extent {
    float min[3], max[3];
};

static inline struct extent extent_empty(void)
{
    return (struct extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline struct extent extent_everywhere(void)
{
    return (struct extent){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
}

static inline void extent_enclose(struct extent *extent, const struct extent *other)
{
    for (int axis = 0; axis < 3; axis++) {
        extent->min[axis] = MIN(extent->min[axis], other->min[axis]);
        extent->max[axis] = MAX(extent->max[axis], other->max[axis]);
    }
}

static inline void extent_enclose_spot(struct extent *extent, struct spot spot, double low, double high)
{
    extent_enclose(extent, &(struct extent){{(float)spot.u, (float)spot.v, (float)low},
                                            {(float)spot.u, (float)spot.v, (float)high}});
}

static inline bool extents_meet(const struct extent *a, const struct extent *b)
{
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

struct extent_node {
    struct extent extent;
    uint32_t item;  /* of a leaf */
    uint32_t count; /* of the nodes from this one to its last leaf: 1 for a leaf */
};

/* All zeroes is an empty tree. */
struct extent_tree {
    LIST(struct extent_node) leaves; /* until it is built */
    LIST(struct extent_node) nodes;

    /* From extent_tree_add_buckets(): a grid of squares, row by row, with the leaves that reach into each. */
    float bucket_side;
    uint32_t bucket_counts[2];
    LIST(uint32_t) bucket_ends;
    LIST(struct extent_node) bucket_leaves; /* copies, which saves a cache miss for each */
};

/* Items are numbered in the order that they are added. */
void extent_tree_add(struct extent_tree *tree, struct extent extent);
void extent_tree_build(struct extent_tree *tree);

/* Lets a search start with the items that are right at its spot. Most searches are for one of those, and then
 * need not go down the tree at all. */
void extent_tree_add_buckets(struct extent_tree *tree);

void extent_tree_free(struct extent_tree *tree);

/* Gives the next item that meets the area, if there is one. `*cursor` starts at 0. */
bool extent_tree_next(const struct extent_tree *tree, const struct extent *area, uint32_t *cursor,
                      uint32_t *item);

struct extent_search {
    struct spot spot;
    double height;
    double slack;       /* what is no more than this above or below counts as level */
    struct extent area; /* which an item must meet */
    double square_limit;
    void (*visit)(struct extent_search *search, uint32_t item); /* may lower the limit */
};

/* How far something counts as being that lies so deep under the point. Ground below seems nearer than it is,
 * and ground overhead farther. */
#define OVERHEAD_WEIGHT 2
static inline double extent_search_weigh(const struct extent_search *search, double depth)
{
    return MAX(MAX((-depth - search->slack) * OVERHEAD_WEIGHT, (depth - search->slack) * 0.4), 0);
}

/* Visits the items that are nearer than the limit, roughly the nearest first, and some perhaps twice. */
void extent_tree_search(const struct extent_tree *tree, struct extent_search *search);
