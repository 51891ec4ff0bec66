/* A fixed set of axis-aligned boxes, arranged to tell quickly whether a segment touches any of them.
 * All zeroes is an empty set. */
#pragma once

#include "base/box.h"

#include <stdint.h>

struct box_tree {
    struct box *boxes; /* in the order given */
    uint32_t count;
    struct box_node *nodes;
    struct vec3 origin; /* of the nodes */
};

/* The slab test. Touching counts, and a box may be flat. */
bool box_touches(const struct box *box, struct vec3 from, struct vec3 to);

/* Replaces the set with a copy of `boxes`. */
void box_tree_set(struct box_tree *tree, const struct box *boxes, uint32_t count);

/* The same answer as box_touches() on each box. */
bool box_tree_touches(const struct box_tree *tree, struct vec3 from, struct vec3 to);

void box_tree_free(struct box_tree *tree);
