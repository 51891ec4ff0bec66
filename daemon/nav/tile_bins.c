#include "nav/tile_bins.h"

/* The first and last of so many tiles that an interval reaches, with their borders. */
static void find_tiles(const struct tile_bins *bins, double low, double high, uint32_t count,
                       uint32_t range[2])
{
    range[0] = (uint32_t)MIN(MAX((low - bins->border) / TILE_CELLS, 0), count - 1);
    range[1] = (uint32_t)MIN(MAX((high + bins->border) / TILE_CELLS, 0), count - 1);
}

/* Where the part of a triangle between two values of u begins and ends along v. */
static void find_breadth(const struct spot corners[3], double from, double to, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        struct spot a = corners[i];
        struct spot b = corners[(i + 1) % 3];
        if (MAX(a.u, b.u) < from || MIN(a.u, b.u) > to) continue;
        double slope = a.u == b.u ? 0 : (b.v - a.v) / (b.u - a.u);
        double start = a.v + (MIN(MAX(a.u, from), to) - a.u) * slope;
        double end = b.v + (MIN(MAX(b.u, from), to) - b.u) * slope;
        *low = MIN(*low, MIN(start, end));
        *high = MAX(*high, MAX(start, end));
    }
}

/* Counts the triangle in its tiles, or once there is room, lists it there. */
static void bin_triangle(struct tile_bins *bins, uint32_t triangle)
{
    struct spot corners[3];
    struct extent extent = extent_empty();
    for (unsigned i = 0; i < 3; i++) {
        corners[i] = grid_spot(&bins->grid, mesh_corner(bins->mesh, triangle, i));
        extent_enclose_spot(&extent, corners[i], 0, 0);
    }
    double area = fabs(spot_side(corners[0], corners[1], corners[2])) / 2;
    double outline = extent.max[0] - extent.min[0] + extent.max[1] - extent.min[1];
    uint32_t rows[2];
    find_tiles(bins, extent.min[0], extent.max[0], bins->rows, rows);
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        double low = 0;
        double high = 0;
        double start = (double)row * TILE_CELLS;
        find_breadth(corners, start - bins->border, start + TILE_CELLS + bins->border, &low, &high);
        if (low > high) continue;
        uint32_t columns[2];
        find_tiles(bins, low, high, bins->columns, columns);
        double share = 1.0 / (rows[1] - rows[0] + 1) / (columns[1] - columns[0] + 1);
        for (uint32_t column = columns[0]; column <= columns[1]; column++) {
            struct tile_bin *bin = &bins->bins[(size_t)row * bins->columns + column];
            if (bins->triangles) {
                bins->triangles[bin->first + bin->count++] = triangle;
                continue;
            }
            bin->count++;
            bin->area += (float)MIN(area * share, TILE_CELLS * TILE_CELLS);
            bin->outline += (float)(outline * share);
            bins->entry_count++;
        }
    }
}

bool tile_bins_count(struct tile_bins *bins, struct spot far, uint64_t entry_limit)
{
    bins->rows = (uint32_t)(far.u / TILE_CELLS) + 1;
    bins->columns = (uint32_t)(far.v / TILE_CELLS) + 1;
    bins->bins = memory_allocate((size_t)bins->rows * bins->columns * sizeof *bins->bins);
    for (uint32_t triangle = 0; triangle < bins->mesh->triangle_count; triangle++) {
        bin_triangle(bins, triangle);
        if (bins->entry_count > entry_limit) return false;
    }
    return true;
}

/* Whether a triangle is level, and covers a tile and the one before it with their borders. */
static bool spans_both(const struct tile_bins *bins, uint32_t triangle, uint32_t row, uint32_t column)
{
    struct spot corners[3];
    double height = mesh_corner(bins->mesh, triangle, 0).along[bins->grid.up];
    for (unsigned i = 0; i < 3; i++) {
        struct vec3 point = mesh_corner(bins->mesh, triangle, i);
        if (point.along[bins->grid.up] != height) return false;
        corners[i] = grid_spot(&bins->grid, point);
    }
    double winding = spot_side(corners[0], corners[1], corners[2]);
    const double us[] = {(double)row * TILE_CELLS - bins->border, (row + 1.0) * TILE_CELLS + bins->border};
    const double vs[] = {(column - 1.0) * TILE_CELLS - bins->border,
                         (column + 1.0) * TILE_CELLS + bins->border};
    for (int edge = 0; edge < 3; edge++)
        for (int i = 0; i < 4; i++)
            if (spot_side(corners[edge], corners[(edge + 1) % 3], (struct spot){us[i / 2], vs[i % 2]}) *
                    winding <=
                0)
                return false;
    return true;
}

/* A vast, bare floor need be baked only once in each row. */
static void find_repeats(struct tile_bins *bins)
{
    for (uint32_t row = 0; row < bins->rows; row++)
        for (uint32_t column = 1; column < bins->columns; column++) {
            struct tile_bin *bin = &bins->bins[(size_t)row * bins->columns + column];
            bin->repeats = bin->count > 0 && bin->count == bin[-1].count;
            for (uint32_t i = 0; i < bin->count && bin->repeats; i++)
                bin->repeats = spans_both(bins, bins->triangles[bin->first + i], row, column);
        }
}

void tile_bins_fill(struct tile_bins *bins)
{
    bins->triangles = memory_allocate(bins->entry_count * sizeof *bins->triangles);
    uint32_t first = 0;
    for (size_t i = 0; i < (size_t)bins->rows * bins->columns; i++) {
        bins->bins[i].first = first;
        first += bins->bins[i].count;
        bins->bins[i].count = 0;
    }
    for (uint32_t triangle = 0; triangle < bins->mesh->triangle_count; triangle++)
        bin_triangle(bins, triangle);
    find_repeats(bins);
}

void tile_bins_free(struct tile_bins *bins)
{
    free(bins->bins);
    free(bins->triangles);
    bins->bins = NULL;
    bins->triangles = NULL;
}
