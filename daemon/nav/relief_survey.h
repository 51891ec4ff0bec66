/* Finding a baked polygon's relief from the voxels that it came from. */
#pragma once

#include "nav/navmesh.h"

struct survey_step {
    uint8_t u, v; /* from the first cell of the polygon's bounds */
    uint32_t floor;
};

/* The heights in one polygon's bounds, in voxels. It is large, and is used for one polygon after another. */
struct survey {
    const struct recast_job *job;
    const struct recast_tile *tile;
    int first[2], cells[2]; /* the bounds, along u and v, from the corner of the tile */
    int row_start[TILE_CELLS], row_end[TILE_CELLS]; /* the cells of each row that the polygon touches */
    uint16_t heights[TILE_CELLS][TILE_CELLS];
    struct survey_step steps[TILE_CELLS * TILE_CELLS]; /* the cells that have a height, in the order found */
    uint32_t step_count;
    uint16_t low, high;
};

/* Finds the heights under the polygon, and the lowest and highest. */
void survey_polygon(struct survey *survey, const struct recast_job *job, const struct recast_tile *tile,
                    const struct recast_polygon *polygon);

/* Whether they are all the same, and so are those one step away: a voxel at the edge of a step is only partly
 * on it. */
bool survey_is_even(const struct survey *survey);

/* Gives the coarsest lattice that is within so many voxels of those heights, and adds its samples to the
 * list. It is placed from the corner of the tile, and its heights are in voxels. */
struct relief survey_fit(struct survey *survey, double tolerance, sample_list *samples);
