#include "nav/bake.h"

struct tile {
    struct spot corner; /* inside the border */
    const uint32_t *triangles;
    double bottom; /* of the lowest voxel, in cells */
    struct recast_job job;
};

/* Voxels are a quarter of a cell high, unless Recast could not count that many. */
static void size_voxels(const struct bake *bake, struct tile *tile)
{
    const struct grid *grid = &bake->navmesh.grid;
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < tile->job.triangle_count; i++)
        for (unsigned corner = 0; corner < 3; corner++) {
            double height = grid_height(grid, mesh_corner(bake->mesh, tile->triangles[i], corner));
            low = MIN(low, height);
            high = MAX(high, height);
        }
    double headroom = bake->options.agent_height / grid->cell;
    double voxel = 0.25;
    while ((high - low) / voxel > RECAST_MAX_VOXELS - 4 || headroom / voxel > RECAST_MAX_HEADROOM) voxel *= 2;
    /* Floors at round heights fall in the middle of a voxel, where rounding can't move them to the next. */
    tile->bottom = (floor(low / voxel) - 0.5) * voxel;

    double rise = sqrt(1 - MIN(bake->steepest * bake->steepest, 1)) / MAX(bake->steepest, 0.1);
    tile->job.voxel_height = (float)voxel;
    tile->job.headroom = MAX((int)ceil(headroom / voxel - 1e-6), 3);
    tile->job.climb = (int)(bake->options.agent_climb / grid->cell / voxel + 1e-6);
    /* Recast compares the cells on either side of one, and they may be two steps or two cells of slope apart.
     */
    tile->job.ledge = MIN(MAX(2 * tile->job.climb, (int)(2 * rise / voxel) + 2), tile->job.headroom);
}

static void gather_triangles(struct bake *bake, struct tile *tile)
{
    const struct grid *grid = &bake->navmesh.grid;
    bake->corners.count = bake->is_floor.count = 0;
    for (uint32_t i = 0; i < tile->job.triangle_count; i++) {
        LIST_PUSH(bake->is_floor, bake_is_floor(bake, tile->triangles[i]));
        for (unsigned corner = 0; corner < 3; corner++) {
            struct vec3 point = mesh_corner(bake->mesh, tile->triangles[i], corner);
            struct spot spot = grid_spot(grid, point);
            LIST_PUSH(bake->corners, (float)(spot.v - tile->corner.v + tile->job.border));
            LIST_PUSH(bake->corners, (float)(grid_height(grid, point) - tile->bottom));
            LIST_PUSH(bake->corners, (float)(spot.u - tile->corner.u + tile->job.border));
        }
    }
    tile->job.triangles = bake->corners.items;
    tile->job.is_floor = bake->is_floor.items;
}

/* Whether the ground that was surveyed is all at one height, and which. It is if it lies in one layer of
 * voxels, and so does no floor near it but at that height. */
static bool find_level_height(const struct bake *bake, const struct tile *tile, double *height)
{
    const struct survey *survey = bake->survey;
    if (!survey_is_even(survey)) return false;
    double voxel = tile->job.voxel_height;
    struct spot first = {survey->first[0] + tile->job.border, survey->first[1] + tile->job.border};
    struct extent layer = extent_empty();
    extent_enclose_spot(&layer, first, (survey->low - 1) * voxel, survey->low * voxel);
    extent_enclose_spot(&layer, (struct spot){first.u + survey->cells[0], first.v + survey->cells[1]},
                        layer.min[2], layer.max[2]);

    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < tile->job.triangle_count; i++) {
        if (!tile->job.is_floor[i]) continue;
        struct extent extent = extent_empty();
        for (const float *at = &tile->job.triangles[(size_t)i * 9], *end = at + 9; at < end; at += 3)
            extent_enclose_spot(&extent, (struct spot){at[2], at[0]}, at[1], at[1]);
        if (!extents_meet(&extent, &layer)) continue;
        for (unsigned corner = 0; corner < 3; corner++) {
            double found = mesh_corner(bake->mesh, tile->triangles[i], corner).along[bake->frame.up];
            low = MIN(low, found);
            high = MAX(high, found);
        }
        if (high - low > bake->options.cell / 16) return false;
    }
    *height = high;
    return low <= high;
}

static struct relief find_relief(struct bake *bake, const struct tile *tile,
                                 const struct recast_polygon *polygon)
{
    const struct grid *grid = &bake->navmesh.grid;
    survey_polygon(bake->survey, &tile->job, &bake->tile, polygon);
    double exact = 0;
    if (find_level_height(bake, tile, &exact)) return level_relief(grid, exact);

    struct relief relief = survey_fit(bake->survey, MAX(0.3 * tile->job.climb, 1), &bake->navmesh.samples);
    relief.u += (uint32_t)tile->corner.u;
    relief.v += (uint32_t)tile->corner.v;
    relief.step = tile->job.voxel_height;
    relief.base = (float)(tile->bottom - relief.step / 2); /* a floor is somewhere in the voxel under it */
    return relief;
}

/* Where a contour crosses itself, Recast may give a polygon that is inside out. Those are left out. */
static void number_polygons(struct bake *bake)
{
    uint32_t next = bake->navmesh.polygons.count;
    bake->numbers.count = 0;
    for (uint32_t i = 0; i < bake->tile.polygon_count; i++) {
        const struct polygon *outline = &bake->tile.polygons[i].outline;
        LIST_PUSH(bake->numbers, outline->count >= 3 && polygon_is_convex(outline) ? next++ : NO_POLYGON);
    }
}

static uint32_t find_neighbour(const struct bake *bake, uint32_t index, unsigned edge)
{
    const struct polygon *outline = &bake->tile.polygons[index].outline;
    uint32_t other = outline->neighbours[edge];
    if (other == NO_POLYGON || other == index) return NO_POLYGON;
    const struct polygon *neighbour = &bake->tile.polygons[other].outline;
    int shared = polygon_shared_edge(neighbour, outline, edge);
    bool is_mutual = shared >= 0 && neighbour->neighbours[shared] == index &&
                     polygon_shared_edge(outline, neighbour, (unsigned)shared) == (int)edge;
    return is_mutual ? bake->numbers.items[other] : NO_POLYGON;
}

static void add_polygon(struct bake *bake, const struct tile *tile, uint32_t index)
{
    struct navmesh *navmesh = &bake->navmesh;
    struct polygon polygon = bake->tile.polygons[index].outline;
    polygon.relief = navmesh->reliefs.count;
    polygon.next_piece = NO_POLYGON;
    for (unsigned i = 0; i < polygon.count; i++) {
        polygon.corners[i].u += (float)tile->corner.u;
        polygon.corners[i].v += (float)tile->corner.v;
        polygon.neighbours[i] = find_neighbour(bake, index, i);
    }
    struct relief relief = find_relief(bake, tile, &bake->tile.polygons[index]);
    LIST_PUSH(navmesh->reliefs, relief);
    LIST_PUSH(navmesh->polygons, polygon);
}

/* Copies the last tile's polygons, one tile on. They are level, so they can share its reliefs. */
static void repeat_tile(struct navmesh *navmesh, uint32_t first)
{
    uint32_t count = navmesh->polygons.count - first;
    for (uint32_t index = first; index < first + count; index++) {
        struct polygon polygon = navmesh->polygons.items[index];
        for (unsigned i = 0; i < polygon.count; i++) {
            polygon.corners[i].v += TILE_CELLS;
            if (polygon.neighbours[i] != NO_POLYGON) polygon.neighbours[i] += count;
        }
        LIST_PUSH(navmesh->polygons, polygon);
    }
}

bool bake_tile(struct bake *bake, uint32_t row, uint32_t column)
{
    const struct tile_bin *bin = &bake->bins.bins[(size_t)row * bake->bins.columns + column];
    uint32_t last_first = bake->first_polygon;
    bake->first_polygon = bake->navmesh.polygons.count;
    if (bin->repeats) {
        repeat_tile(&bake->navmesh, last_first);
        return true;
    }
    int margin = bake_margin(&bake->options);
    struct tile tile = {
        .corner = {(double)row * TILE_CELLS, (double)column * TILE_CELLS},
        .triangles = bake->bins.triangles + bin->first,
        .job = {.triangle_count = bin->count,
                .side = TILE_CELLS + 2 * bake->bins.border,
                .border = bake->bins.border,
                .radius = margin,
                .least_island_area = 4 * margin * margin,
                .edge_error = margin > 1 ? 1.2F : 0.9F}, /* less than the margin, so no edge reaches a wall */
    };
    size_voxels(bake, &tile);
    gather_triangles(bake, &tile);
    if (!memchr(tile.job.is_floor, true, bin->count)) return true;
    recast_tile_free(&bake->tile);
    if (!recast_bake(&tile.job, &bake->tile)) return false;
    number_polygons(bake);
    for (uint32_t i = 0; i < bake->tile.polygon_count; i++)
        if (bake->numbers.items[i] != NO_POLYGON) add_polygon(bake, &tile, i);
    return true;
}
