/* A spatial index of moving points, each with a set of tags to search by.
 *
 * It is a binary trie over the interleaved bits of the coordinates, with a few dozen points to a leaf. Its
 * shape follows from where the points are, not from the order in which they came, so it never needs
 * rebalancing; and it has no cell size, so it suits any range, unit or density. All zeroes is an empty tree.
 */
#pragma once

#include "base/vec3.h"

#include <stdint.h>

/* Where a point is filed. It is a member of whatever the point stands for, and must not move. */
struct tree_spot {
    struct tree_node *leaf;
    uint32_t index;
    uint32_t tags;
};

struct point_tree {
    struct tree_node *root;
};

/* Coordinates lie within plus or minus 2^30. */
void point_tree_insert(struct point_tree *tree, struct tree_spot *spot, struct vec3 position, uint32_t tags);
void point_tree_move(struct point_tree *tree, struct tree_spot *spot, struct vec3 position);
void point_tree_retag(struct tree_spot *spot, uint32_t tags);
void point_tree_remove(struct point_tree *tree, struct tree_spot *spot);
void point_tree_free(struct point_tree *tree);

/* A search visits every point that has one of `tags` and lies within `radius`. So that rounding can lose
 * none, it may also visit one that lies a hair further out. */
struct tree_search {
    struct vec3 centre;
    double radius; /* may be INFINITY; `visit` may shrink it */
    uint32_t tags;
    bool near_first; /* roughly, so that a shrinking radius spares most visits */
    void (*visit)(struct tree_search *search, struct tree_spot *spot);
    void *context;
};

void point_tree_search(const struct point_tree *tree, struct tree_search *search);
