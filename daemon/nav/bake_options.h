/* What to bake a level for, and the limits on it. */
#pragma once

#include <stdatomic.h>

#include "base/box.h"
#include "nav/mesh.h"

/* What a refusal says of the commonest mistake. */
#define UNITS_ADVICE "If the file is in other units, give `scale`"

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

/* What a bake may take. */
struct bake_budget {
    uint64_t memory;
    const atomic_bool *is_cancelled; /* or NULL */
};

/* Refuses a level that needs more bytes than are allowed. */
static inline bool level_check_memory(uint64_t needed, uint64_t allowed, struct error *error)
{
    return needed <= allowed ||
           fail(error, ERROR_LIMIT_EXCEEDED,
                "the level needs at least %.1f MiB of memory, and %.1f MiB are left (--max-memory)",
                (double)needed / MIB, (double)allowed / MIB);
}

/* The bounds of the triangles, and whether a level of that size is within the limits. */
struct box bake_bounds(const struct mesh *mesh);
bool bake_check_bounds(const struct box *bounds, struct frame frame, const struct bake_options *options,
                       struct error *error);
