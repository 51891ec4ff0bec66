/* Cuts a face of any number of corners, convex or not, into triangles. Nothing here unwinds. */
#pragma once

#include "nav/mesh_builder.h"

/* One serves for all the faces of a file. It starts as all zeroes but for its builder. */
struct face_cutter {
    struct mesh_builder *builder;
    struct face_corner *corners;
    uint32_t count, capacity;
    uint64_t steps; /* taken so far, over all faces */
};

/* `vertex` is in the builder's mesh. */
bool face_add_corner(struct face_cutter *cutter, uint32_t vertex);

/* Adds the face's triangles to the mesh, and starts a new face. With under three corners there are none. */
bool face_cut(struct face_cutter *cutter);

void face_cutter_free(struct face_cutter *cutter);
