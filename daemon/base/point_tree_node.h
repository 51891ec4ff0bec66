/* The inside of a point tree, for the two files that change it and search it. */
#pragma once

#include "base/box.h"
#include "base/lanes.h"
#include "base/point_tree.h"

/* Points are sifted four at a time, and passed over sixteen at a time. */
enum { GROUP_BLOCKS = 4, GROUP_POINTS = GROUP_BLOCKS * LANES };

/* Four points, as offsets from their leaf's origin. Floats are only a sieve: a spot has the exact position.
 */
struct point_block {
    lanes along[AXIS_COUNT];
};

/* A position in fixed point. */
struct tree_key {
    uint64_t along[AXIS_COUNT];
};

/* `bounds` and `tags` cover at least the points under the node; they are made tight again from time to time.
 * The bounds never reach outside the part of space that the node stands for. */
struct tree_node {
    struct tree_node *parent;
    struct tree_node *child[2]; /* below and above the plane; NULL in a leaf */
    uint32_t tags;
    uint8_t axis;
    uint8_t bit; /* of the interleaved key: the one that parts the children */
    struct box bounds;

    union {
        struct {
            double plane;
            struct tree_key sample; /* every point under a branch agrees with this key above `bit` */
        };
        struct {
            struct vec3 origin;
            uint32_t count, capacity;
            /* What searches have found out: while the tree's `growths` stands at this, whether any other leaf
             * comes within this radius of this one. */
            uint64_t surveyed_at;
            double surveyed_radius;
            bool is_remote;
            uint64_t writes; /* since it was last made tight */
            /* Three arrays in one block, which starts with the first. Lanes that are not in use have no tags,
             * and an x that is infinite.
             */
            lane_bits *point_tags;
            struct point_block *points;
            struct tree_spot **spots;
        };
    };
};

static inline bool node_is_leaf(const struct tree_node *node)
{
    return !node->child[0];
}

static inline int node_side_of(const struct tree_node *branch, struct vec3 position)
{
    return position.along[branch->axis] >= branch->plane;
}

static inline struct tree_node *node_sibling(const struct tree_node *node)
{
    return node->parent->child[node->parent->child[0] == node];
}
