#include "nav/flat.h"

enum { MAX_BANDS = 64, DOOR_MARGIN = 10 /* in cells */ };

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

struct grid flat_grid(struct frame frame, const struct door *doors, uint32_t count)
{
    struct vec3 origin = vec3(0, 0, 0);
    double *middles = memory_allocate(count * sizeof *middles);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis == frame.up) continue;
        for (uint32_t i = 0; i < count; i++)
            middles[i] = doors[i].box.min.along[axis] / 2 + doors[i].box.max.along[axis] / 2;
        qsort(middles, count, sizeof *middles, compare_doubles);
        origin.along[axis] = middles[count / 2];
    }
    free(middles);
    return grid_at(origin, bake_defaults(frame).cell, frame.up);
}

struct lines {
    float at[MAX_BANDS + 4];
    uint32_t count;
};

static void add_line(struct lines *lines, double at)
{
    if (lines->count == 0 || (float)at > lines->at[lines->count - 1]) lines->at[lines->count++] = (float)at;
}

/* Divides an axis into bands with about as many doors in each, and an endless one on either side. */
static struct lines divide(const struct door_area *areas, uint32_t count, const struct extent *inner,
                           int axis)
{
    double *starts = memory_allocate(count * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[i] = areas[i].extent.min[axis] - DOOR_MARGIN / 2.0;
    qsort(starts, count, sizeof *starts, compare_doubles);
    struct lines lines = {.count = 0};
    add_line(&lines, -8 * GRID_REACH);
    add_line(&lines, inner->min[axis]);
    uint32_t bands = MIN((uint32_t)sqrt(count), MAX_BANDS);
    for (uint64_t band = 1; band < bands; band++) add_line(&lines, starts[band * count / bands]);
    add_line(&lines, inner->max[axis]);
    add_line(&lines, 8 * GRID_REACH);
    free(starts);
    return lines;
}

static struct polygon rectangle(const struct lines *u, const struct lines *v, uint32_t row, uint32_t column)
{
    uint32_t width = v->count - 1;
    uint32_t index = row * width + column;
    return (struct polygon){
        .count = 4,
        .corners = {{u->at[row], v->at[column]},
                    {u->at[row + 1], v->at[column]},
                    {u->at[row + 1], v->at[column + 1]},
                    {u->at[row], v->at[column + 1]}},
        .neighbours = {column > 0 ? index - 1 : NO_POLYGON, row + 2 < u->count ? index + width : NO_POLYGON,
                       column + 1 < width ? index + 1 : NO_POLYGON, row > 0 ? index - width : NO_POLYGON},
    };
}

struct extent flat_build(struct navmesh *navmesh, const struct door_area *areas, uint32_t count)
{
    struct extent inner = extent_empty();
    for (uint32_t i = 0; i < count; i++) {
        struct door_area surroundings = door_area_widened(&areas[i], DOOR_MARGIN);
        extent_enclose(&inner, &surroundings.extent);
    }
    struct lines u = divide(areas, count, &inner, 0);
    struct lines v = divide(areas, count, &inner, 1);
    for (uint32_t row = 0; row + 1 < u.count; row++)
        for (uint32_t column = 0; column + 1 < v.count; column++)
            LIST_PUSH(navmesh->polygons, rectangle(&u, &v, row, column));
    LIST_PUSH(navmesh->reliefs, level_relief(&navmesh->grid, 0));
    navmesh_index(navmesh);
    return inner;
}
