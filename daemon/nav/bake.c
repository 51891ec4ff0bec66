#include "nav/bake.h"

bool bake_is_floor(const struct bake *bake, uint32_t triangle)
{
    struct vec3 first = mesh_corner(bake->mesh, triangle, 0);
    struct vec3 a = vec3_minus(mesh_corner(bake->mesh, triangle, 1), first);
    struct vec3 b = vec3_minus(mesh_corner(bake->mesh, triangle, 2), first);
    struct vec3 normal = vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    return fabs(normal.along[bake->frame.up]) > bake->steepest * vec3_length(normal);
}

static bool refuse_as_bare(const struct bake *bake)
{
    const struct grid *grid = &bake->navmesh.grid;
    struct vec3 size = vec3_minus(bake->bounds.max, bake->bounds.min);
    double metre = bake->frame.units_per_metre;
    return fail(
        bake->error, ERROR_INVALID_VALUE,
        "the level has nowhere to walk: it is %g by %g m and %g m tall, and no floor in it is level, wide "
        "and clear enough for the agent. " UNITS_ADVICE "; if it lies on its side, give `up`",
        size.along[grid->v] / metre, size.along[grid->u] / metre, size.along[grid->up] / metre);
}

static bool has_floor(const struct bake *bake)
{
    for (uint32_t triangle = 0; triangle < bake->mesh->triangle_count; triangle++)
        if (bake_is_floor(bake, triangle)) return true;
    return false;
}

static bool refuse_as_overlaid(const struct bake *bake)
{
    return fail(bake->error, ERROR_LIMIT_EXCEEDED,
                "the level's triangles are too large, or too many lie over one another, to bake at this "
                "`cell`. " UNITS_ADVICE "; otherwise remove copies and hidden layers, or raise `cell`");
}

/* The work is in voxels to draw. Each costs more, the more there are in its column. */
static bool check_work(const struct bake *bake)
{
    const struct tile_bins *bins = &bake->bins;
    double area = 0;
    double work = 0;
    for (size_t i = 0; i < (size_t)bins->rows * bins->columns; i++) {
        const struct tile_bin *bin = &bins->bins[i];
        double layers = bin->area / (TILE_CELLS * TILE_CELLS);
        if (layers > MAX_LEVEL_LAYERS) return refuse_as_overlaid(bake);
        if (bin->count) area += TILE_CELLS * TILE_CELLS;
        work += (bin->area + bin->outline) * (1 + layers / 8) / (bin->repeats ? 64 : 1);
    }
    double square_km = pow(bake->options.cell / bake->frame.units_per_metre / 1000, 2);
    if (area > MAX_LEVEL_AREA_CELLS)
        return fail(bake->error, ERROR_LIMIT_EXCEEDED,
                    "the level covers %.3g square km, and at this `cell` the limit is %.3g. " UNITS_ADVICE
                    "; otherwise raise `cell`",
                    area * square_km, MAX_LEVEL_AREA_CELLS * square_km);
    /* A small file must not take long: beyond a start, each triangle may be about a quarter of a tile. */
    double allowed = 1.2e8 + 4000.0 * bake->mesh->triangle_count;
    return work <= MIN(allowed, MAX_BAKE_VOXELS) || refuse_as_overlaid(bake);
}

static bool check_memory(const struct bake *bake, uint64_t more)
{
    uint64_t mesh = 12 * ((uint64_t)bake->mesh->vertex_count + bake->mesh->triangle_count);
    uint64_t bins = (uint64_t)bake->bins.rows * bake->bins.columns * sizeof(struct tile_bin) +
                    bake->bins.entry_count * sizeof(uint32_t);
    return level_check_memory(mesh + bins + navmesh_bytes(&bake->navmesh) + more, bake->budget.memory,
                              bake->error);
}

static bool plan(struct bake *bake)
{
    if (!bake_options_check(&bake->options, bake->error)) return false;
    if (bake->mesh->triangle_count > MAX_LEVEL_TRIANGLES)
        return fail(bake->error, ERROR_LIMIT_EXCEEDED,
                    "the level has %u triangles, and the limit is %d. Export its collision mesh",
                    bake->mesh->triangle_count, MAX_LEVEL_TRIANGLES);
    bake->bounds = bake_bounds(bake->mesh);
    if (!bake_check_bounds(&bake->bounds, bake->frame, &bake->options, bake->error)) return false;
    bake->navmesh.grid = grid_at(bake->bounds.min, bake->options.cell, bake->frame.up);
    /* A little less, so that a ramp of just that slope counts, and rounded, to be the same on any machine. */
    bake->steepest = round(cos(bake->options.agent_slope * M_PI / 180) * 1e6) / 1e6 - 1e-5;
    if (!has_floor(bake)) return refuse_as_bare(bake);

    bake->bins = (struct tile_bins){
        .mesh = bake->mesh, .grid = bake->navmesh.grid, .border = bake_margin(&bake->options) + 3};
    uint64_t entry_limit = 2000000 + 4 * (uint64_t)bake->mesh->triangle_count;
    if (!tile_bins_count(&bake->bins, grid_spot(&bake->navmesh.grid, bake->bounds.max), entry_limit))
        return refuse_as_overlaid(bake);
    if (!check_memory(bake, 0)) return false;
    tile_bins_fill(&bake->bins);
    return check_work(bake);
}

/* About what Recast and the survey take for one tile. */
static uint64_t tile_bytes(const struct tile_bin *bin)
{
    double voxels = MIN(bin->area + bin->outline, (double)MAX_LEVEL_LAYERS * TILE_CELLS * TILE_CELLS / 8);
    return MIB + (uint64_t)(48 * voxels) + 40 * (uint64_t)bin->count;
}

static bool run_tile(struct bake *bake, uint32_t row, uint32_t column)
{
    const struct tile_bin *bin = &bake->bins.bins[(size_t)row * bake->bins.columns + column];
    if (bin->count == 0) return true;
    if (bake->budget.is_cancelled && atomic_load(bake->budget.is_cancelled))
        return fail(bake->error, ERROR_STORAGE_UNAVAILABLE, "the bake was cancelled");
    if (!check_memory(bake, tile_bytes(bin))) return false;
    if (bake_tile(bake, row, column)) return true;
    struct vec3 near = grid_point(&bake->navmesh.grid,
                                  (struct spot){(row + 0.5) * TILE_CELLS, (column + 0.5) * TILE_CELLS}, 0);
    return fail(bake->error, ERROR_LIMIT_EXCEEDED,
                "the level is too intricate to bake above [%g, %g, %g], or has more than %d floors there. "
                "Simplify it, or raise `cell`",
                near.x, near.y, near.z, RECAST_MAX_FLOORS);
}

static bool check_polygon_count(const struct bake *bake)
{
    return bake->navmesh.polygons.count <= MAX_LEVEL_POLYGONS ||
           fail(bake->error, ERROR_LIMIT_EXCEEDED,
                "the level's ground needs more than %d polygons. Simplify it, or raise `cell`",
                MAX_LEVEL_POLYGONS);
}

bool bake_run(struct bake *bake)
{
    if (!plan(bake)) return false;
    bake->survey = memory_allocate(sizeof *bake->survey);
    for (uint32_t row = 0; row < bake->bins.rows; row++)
        for (uint32_t column = 0; column < bake->bins.columns; column++)
            if (!run_tile(bake, row, column) || !check_polygon_count(bake)) return false;
    if (bake->navmesh.polygons.count == 0) return refuse_as_bare(bake);
    tile_bins_free(&bake->bins);
    navmesh_stitch(&bake->navmesh, bake->options.agent_height / bake->options.cell);
    return check_polygon_count(bake);
}

void bake_free(struct bake *bake)
{
    tile_bins_free(&bake->bins);
    navmesh_free(&bake->navmesh);
    LIST_FREE(bake->corners);
    LIST_FREE(bake->is_floor);
    LIST_FREE(bake->numbers);
    recast_tile_free(&bake->tile);
    free(bake->survey);
    bake->survey = NULL;
}
