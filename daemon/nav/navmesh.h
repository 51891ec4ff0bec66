/* The walkable ground of a level: convex polygons on a grid of cells, and their heights. */
#pragma once

#include "base/lock.h"
#include "nav/bake_options.h"
#include "nav/extent_tree.h"
#include "nav/polygon_split.h"
#include "nav/relief.h"

/* Baking takes one square tile at a time, and no polygon is larger. */
#define TILE_CELLS 128

/* From the world's axes and units to cells. u and v are the two axes that follow `up`. */
struct grid {
    struct vec3 origin;
    double cell;
    enum axis up, u, v;
};

static inline struct grid grid_at(struct vec3 origin, double cell, enum axis up)
{
    return (struct grid){origin, cell, up, (up + 1) % AXIS_COUNT, (up + 2) % AXIS_COUNT};
}

/* What is farther off than this, in cells, is taken to be this far, so that squares stay finite as floats. */
#define GRID_REACH 1e15

static inline double grid_cells(const struct grid *grid, struct vec3 point, enum axis axis)
{
    double cells = (point.along[axis] - grid->origin.along[axis]) / grid->cell;
    return MIN(MAX(cells, -GRID_REACH), GRID_REACH);
}

static inline struct spot grid_spot(const struct grid *grid, struct vec3 point)
{
    return (struct spot){grid_cells(grid, point, grid->u), grid_cells(grid, point, grid->v)};
}

static inline double grid_height(const struct grid *grid, struct vec3 point)
{
    return grid_cells(grid, point, grid->up);
}

static inline struct vec3 grid_point(const struct grid *grid, struct spot spot, double height)
{
    struct vec3 point = grid->origin;
    point.along[grid->u] += spot.u * grid->cell;
    point.along[grid->v] += spot.v * grid->cell;
    point.along[grid->up] += height * grid->cell;
    return point;
}

/* The relief of level ground at a height in the world. */
static inline struct relief level_relief(const struct grid *grid, double height)
{
    return (struct relief){.exact = height,
                           .base = (float)((height - grid->origin.along[grid->up]) / grid->cell)};
}

#define LIST_BYTES(list) ((uint64_t)(list).capacity * sizeof *(list).items)

/* All zeroes is an empty one. */
struct navmesh {
    struct grid grid;
    polygon_list polygons;
    LIST(struct relief) reliefs;
    sample_list samples;

    /* From navmesh_index(). */
    struct extent_tree tree; /* of the polygons */
    LIST(double) region_areas;
    double largest_area;

    struct layout *layouts; /* the first of those with doors, which come and go with grounds */
    struct lock lock;       /* of that list, and of their references */
};

static inline double navmesh_height(const struct navmesh *navmesh, const struct polygon *polygon,
                                    struct spot spot)
{
    return relief_height(&navmesh->reliefs.items[polygon->relief], navmesh->samples.items, spot);
}

void navmesh_index(struct navmesh *navmesh);
void navmesh_free(struct navmesh *navmesh);
uint64_t navmesh_bytes(const struct navmesh *navmesh);

#define NO_REGION UINT32_MAX

/* Numbers the regions of the polygons that are in NO_REGION, from `first` on. Returns the next number. */
uint32_t polygons_number_regions(polygon_list *polygons, uint32_t first);

/* Joins the polygons of neighbouring tiles. */
void navmesh_stitch(struct navmesh *navmesh, double headroom);
