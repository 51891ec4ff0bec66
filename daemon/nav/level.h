/* A level: triangles that block sight, and the walkable ground that was baked from them. What it says never
 * changes, so spaces, exports and commits share it by counting references, from any thread. */
#pragma once

#include <stdatomic.h>

#include "base/box.h"
#include "base/buffer.h"
#include "base/wire.h"
#include "nav/mesh.h"
#include "nav/polygon.h"
#include "nav/ray_tree.h"

/* The limits of a level. At the default `cell` they are 13 km across, 1,600 m tall and 16 square km of tiles
 * that hold a triangle. */
#define MAX_LEVEL_TRIANGLES 10000000
#define MAX_LEVEL_POLYGONS 3000000
#define MAX_LEVEL_WIDTH_CELLS 65536
#define MAX_LEVEL_HEIGHT_CELLS 8000
#define MAX_LEVEL_AREA_CELLS 4e8
#define MAX_LEVEL_LAYERS 256 /* of triangles over the whole of a tile */
#define MAX_BAKE_VOXELS 2e9

/* Who must fit, and how finely to bake. Lengths are in game units, and the slope in degrees. */
struct bake_options {
    double agent_radius, agent_height, agent_climb, agent_slope, cell;
};

static inline struct bake_options bake_defaults(struct frame frame)
{
    double metre = frame.units_per_metre;
    return (struct bake_options){0.4 * metre, 1.8 * metre, 0.5 * metre, 45, 0.2 * metre};
}

/* Whether they are in range and suit one another. A bake checks this too. */
bool bake_options_check(const struct bake_options *options, struct error *error);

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

/* What a bake may take. */
struct bake_budget {
    uint64_t memory;
    const atomic_bool *is_cancelled; /* or NULL */
};

/* Refuses a level that needs more bytes than are allowed. */
static inline bool level_check_memory(uint64_t needed, uint64_t allowed, struct error *error)
{
    return needed <= allowed || fail(error, ERROR_LIMIT_EXCEEDED,
                                     "the level needs at least %.1f MiB of memory, and %.1f MiB are left",
                                     (double)needed / MIB, (double)allowed / MIB);
}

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
