/* A level: triangles that block sight, and the walkable ground that was baked from them. What it says never
 * changes, so spaces, exports and commits share it by counting references, from any thread. */
#pragma once

#include <stdatomic.h>

#include "base/box.h"
#include "base/buffer.h"
#include "base/wire.h"
#include "nav/bake_options.h"
#include "nav/mesh.h"
#include "nav/polygon.h"
#include "nav/ray_tree.h"

struct level {
    struct frame frame;
    struct bake_options options;
    struct box bounds;
    uint32_t polygon_count;
    uint64_t bytes;  /* all that it takes in memory */
    uint64_t digest; /* of what level_bytes() gives */
    struct mesh mesh;
    struct ray_tree *rays;
    struct navmesh *navmesh;
    struct layout *plain; /* for the spaces that have no doors */
    struct buffer stored; /* what level_bytes() gives; the mesh's arrays are in it */
    atomic_uint references;
};

/* Each returns a level with one reference, or NULL and an error. They may run on any thread, and never
 * unwind. The first frees the mesh, whatever it returns. The second checks the bytes, which may be anyone's,
 * and bakes nothing.
 */
struct level *level_bake(struct mesh *mesh, struct frame frame, const struct bake_options *options,
                         const struct bake_budget *budget, struct error *error);
struct level *level_read(struct wire_reader bytes, uint64_t memory, struct error *error);

/* The level as it is stored and exported, the same on any machine. The bytes are the level's. */
struct wire_reader level_bytes(const struct level *level);

struct level *level_hold(struct level *level);
void level_release(struct level *level); /* takes NULL too */

/* The corners of one convex polygon of the ground, from 0 to `polygon_count`. Returns how many it has. */
unsigned level_polygon(const struct level *level, uint32_t index, struct vec3 corners[MAX_POLYGON_CORNERS]);

/* The point on the triangles that a spot in one of the ground's polygons stands for. */
struct vec3 level_point(const struct level *level, const struct polygon *polygon, struct spot spot);
