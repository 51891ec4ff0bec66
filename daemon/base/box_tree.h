/* A fixed set of boxes, which may be turned, arranged to tell quickly whether a segment touches any of them.
 * All zeroes is an empty set. */
#pragma once

#include "base/box.h"

#include <stdint.h>

struct box_tree {
    struct box *boxes; /* in the order given, and before they are turned */
    uint32_t count;
    enum axis up;
    struct box_node *nodes;
    struct vec3 origin;     /* of the nodes */
    struct box_turn *turns; /* NULL if no box is turned */
    bool *is_absent;        /* NULL if none has ever been */
};

/* The slab test. Touching counts, and a box may be flat. */
bool box_touches(const struct box *box, struct vec3 from, struct vec3 to);

/* Replaces the set with a copy of `boxes`. */
void box_tree_set(struct box_tree *tree, const struct box *boxes, uint32_t count);

/* The same with a yaw for each, as in turned_box.h. `yaws` may be NULL. */
void box_tree_set_turned(struct box_tree *tree, const struct box *boxes, const double *yaws, uint32_t count,
                         enum axis up);
void box_tree_set_up(struct box_tree *tree, enum axis up);
double box_tree_yaw(const struct box_tree *tree, uint32_t index);

/* Nothing touches a box while it is absent. */
void box_tree_set_absent(struct box_tree *tree, uint32_t index, bool is_absent);

/* The same answer as box_touches() on each box. */
bool box_tree_touches(const struct box_tree *tree, struct vec3 from, struct vec3 to);

/* The box that a segment touches first, and of several the first in order. */
struct box_hit {
    uint32_t index;
    double share;   /* how far along the segment, from 0 to 1; INFINITY if it touches none */
    uint32_t count; /* of all that it touches */
};
struct box_hit box_tree_cast(const struct box_tree *tree, struct vec3 from, struct vec3 to);

void box_tree_free(struct box_tree *tree);
