/* The inside of a point tree, for the files that change it and search it. */
#pragma once

#include "base/box.h"
#include "base/lanes.h"

#include <stdatomic.h>

struct tree_spot;

/* Points are sifted four at a time, and passed over sixteen at a time. */
enum { GROUP_BLOCKS = 4, GROUP_POINTS = GROUP_BLOCKS * LANES };

/* Four points, as offsets from their leaf's origin. Floats only sift: a spot has the exact position. */
struct point_block {
    lanes along[AXIS_COUNT];
};

/* A position in fixed point, and then a name. The bits of the position are numbered from 0 up, interleaved;
 * those of the name, which count for less, from -1 down. */
struct tree_key {
    uint64_t along[AXIS_COUNT];
    const char *name;
};

/* What searches have found out about a leaf: while the tree's `growths` stands at this, whether no other leaf
 * comes within this radius. It is one word, since searches may run on several threads at once. */
struct survey {
    uint64_t growths : 47;
    uint64_t radius : 16; /* the top bits of a float */
    uint64_t is_remote : 1;
};
#define SURVEY_GROWTHS ((UINT64_C(1) << 47) - 1)

/* `bounds` and `tags` cover at least the points under the node; they are made tight again from time to time.
 * The bounds never reach outside the part of space that the node stands for. */
struct tree_node {
    struct tree_node *parent;
    struct tree_node *child[2]; /* below and above the plane; NULL in a leaf */
    uint64_t tags;
    uint8_t axis;
    bool is_piled; /* its parent parts points by name */
    int16_t bit;   /* of the key: the one that parts the children */
    struct box bounds;

    union {
        struct {
            double plane;           /* infinite where names are parted, so that the first come first */
            struct tree_key sample; /* every point under a branch agrees with this key above `bit` */
        };
        struct {
            struct vec3 origin;
            uint32_t count, capacity;
            _Atomic struct survey survey;
            uint64_t writes; /* since it was last made tight */
            /* Four arrays in one block, which starts with the first. Lanes that are not in use have no tags,
             * and an x that is infinite. */
            lane_bits *low_tags, *high_tags;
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

static inline uint64_t join_tags(int32_t low, int32_t high)
{
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

static inline uint64_t node_tags_at(const struct tree_node *leaf, uint32_t index)
{
    return join_tags(leaf->low_tags[index / LANES][index % LANES],
                     leaf->high_tags[index / LANES][index % LANES]);
}

#define SAME_NAME INT16_MIN

/* The first bit in which two names differ, or SAME_NAME. */
static inline int name_divergence(const char *a, const char *b)
{
    for (int index = 0; a[index] || b[index]; index++)
        if (a[index] != b[index])
            return -1 - 8 * index - __builtin_clz((unsigned)(uint8_t)(a[index] ^ b[index]) << 24);
    return SAME_NAME;
}

/* The name must reach that far, if only with its NUL. */
static inline int name_bit(const char *name, int bit)
{
    return (uint8_t)name[(-1 - bit) / 8] >> (7 - (-1 - bit) % 8) & 1;
}

static inline struct tree_node *node_sibling(const struct tree_node *node)
{
    return node->parent->child[node->parent->child[0] == node];
}
