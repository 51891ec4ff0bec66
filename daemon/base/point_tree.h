/* A spatial index of moving points, each with a set of tags to search by.
 *
 * It is a binary trie over the interleaved bits of the coordinates. Its shape follows from where the points
 * are, not from the order in which they came, so it never needs rebalancing; and it has no cell size, so it
 * suits any range, unit or density. Leaves are large, since running through a few hundred points that lie
 * together in memory costs less than finding the way to a few. Points that pile up in one place are parted by
 * the bits of their names. All zeroes but for `name_of` is an empty tree. */
#pragma once

#include "base/box.h"

#include <stdint.h>

#define MAX_LEAF_SIZE 256

/* The one tag that means something to the tree: what the point stands for may be anywhere within the tree's
 * slack of it. */
#define LOOSE_TAG (UINT64_C(1) << 31)

/* A point, and where it is filed. It is a member of whatever it stands for, and must not move in memory. */
struct tree_spot {
    struct vec3 position;
    struct tree_node *leaf;
    uint32_t index;
};

struct point_tree {
    struct tree_node *root;
    const char *(*name_of)(const struct tree_spot *spot); /* no two are the same */
    uint64_t growths;                                     /* how often the bounds of a leaf have grown */
    double slack;       /* how much farther searches go for points that have LOOSE_TAG */
    uint32_t leaf_size; /* 0 for MAX_LEAF_SIZE. Tests lower it, to get a deep tree from a few points. */
};

/* Call point_tree_move() as soon as a spot's position has changed, before any other use of the tree.
 * Coordinates lie within plus or minus 2^30. A search is a little quicker for only the low 32 tags. */
void point_tree_insert(struct point_tree *tree, struct tree_spot *spot, uint64_t tags);
void point_tree_move(struct point_tree *tree, struct tree_spot *spot);
void point_tree_retag(struct tree_spot *spot, uint64_t tags);
uint64_t point_tree_tags(const struct tree_spot *spot);
void point_tree_remove(struct point_tree *tree, struct tree_spot *spot);
void point_tree_free(struct point_tree *tree);

/* False only if no point has one of the tags. */
bool point_tree_may_have(const struct point_tree *tree, uint64_t tags);

/* A search visits every point that has one of `tags` and lies within `radius`. So that rounding can lose
 * none, it may also visit one that lies a hair further out; and any loose one within the slack. */
struct tree_search {
    struct vec3 centre;
    double radius;   /* may be INFINITY; `visit` may shrink it */
    uint64_t tags;   /* `visit` may clear them, which ends the search */
    bool near_first; /* roughly, so that a shrinking radius spares most visits */
    void (*visit)(struct tree_search *search, struct tree_spot *spot);
    void *context;

    /* Optional: a point must have one of these too. */
    uint64_t second_tags;
    /* Optional: the point that stands at the centre. The search starts from its leaf, and passes over it. */
    const struct tree_spot *origin;
    /* Optional: of the points at exactly the radius, those whose names come after this may be passed over. */
    const char *last_name;

    double slack; /* set by the search */
};

void point_tree_search(const struct point_tree *tree, struct tree_search *search);

/* Visits exactly the points that the box holds, its faces included, in no particular order. It adds no slack.
 * A sphere round a tall or flat box would take in far more. */
typedef void spot_visitor(struct tree_spot *spot, void *context);
void point_tree_visit_box(const struct point_tree *tree, const struct box *box, spot_visitor *visitor,
                          void *context);

/* Hints that a search from this point is coming: the first a while before it, the second just before. */
void point_tree_prefetch_leaf(const struct tree_spot *spot);
void point_tree_prefetch_points(const struct tree_spot *spot);

/* How many points point_tree_visit_box() would look at. It stops counting once there are enough. */
uint32_t point_tree_count_box(const struct point_tree *tree, const struct box *box, uint32_t enough);
