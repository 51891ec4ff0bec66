/* A mesh's triangles, arranged to tell quickly where a segment first meets one. Both sides of a triangle
 * count, no segment slips between two that share an edge, and the answers are the same on every machine.
 * A segment is not stopped by a triangle that it only touches with an end, or that it slides along. */
#pragma once

#include "nav/mesh.h"

struct ray_tree;

/* The least that a tree takes for each triangle. Most take about twice that. */
#define RAY_TREE_TRIANGLE_BYTES (sizeof(float) * 3 * AXIS_COUNT)

/* Puts the tree in `*tree` before it is fully built, so that its owner can destroy it if memory runs out. The
 * mesh is not kept. */
void ray_tree_create(struct ray_tree **tree, const struct mesh *mesh);
void ray_tree_destroy(struct ray_tree *tree); /* takes NULL too */
size_t ray_tree_bytes(const struct ray_tree *tree);

bool ray_tree_blocks(const struct ray_tree *tree, struct vec3 from, struct vec3 to);

/* The same, and how far along the segment the first triangle is, from 0 to 1. */
bool ray_tree_cast(const struct ray_tree *tree, struct vec3 from, struct vec3 to, double *share);
