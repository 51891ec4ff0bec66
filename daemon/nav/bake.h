/* Baking a level's triangles into a navmesh. Memory may run out in any of these. */
#pragma once

#include "nav/relief_survey.h"
#include "nav/tile_bins.h"

/* All zeroes but for the first five is ready to run. */
struct bake {
    const struct mesh *mesh;
    struct frame frame;
    struct bake_options options;
    struct bake_budget budget;
    struct error *error;

    struct box bounds;
    double steepest; /* the cosine of the agent's slope */
    struct tile_bins bins;
    struct navmesh navmesh;

    /* For the tile in hand. */
    LIST(float) corners;
    LIST(uint8_t) is_floor;
    LIST(uint32_t) numbers; /* in the navmesh, of its polygons */
    uint32_t first_polygon;
    struct recast_tile tile;
    struct survey *survey;
};

bool bake_run(struct bake *bake);
void bake_free(struct bake *bake);

/* Adds a tile's polygons to the navmesh. Returns false if Recast fails. */
bool bake_tile(struct bake *bake, uint32_t row, uint32_t column);

/* Whether a triangle is level enough to walk on, whichever way it winds. */
bool bake_is_floor(const struct bake *bake, uint32_t triangle);

/* How many cells the ground keeps from walls. */
static inline int bake_margin(const struct bake_options *options)
{
    return (int)ceil(options->agent_radius / options->cell - 1e-6);
}
