#include "nav/door_area.h"

#include "base/turned_box.h"

struct door_area door_area_of(const struct door *door, const struct grid *grid,
                              const struct bake_options *agent)
{
    struct turned_box turned = turned_box(door->box, door->yaw, grid->up);
    struct spot min = grid_spot(grid, door->box.min);
    struct spot max = grid_spot(grid, door->box.max);
    struct spot centre = spot_between(min, max, 0.5);
    double radius = agent->agent_radius / grid->cell;
    double halves[2] = {(max.u - min.u) / 2 + radius, (max.v - min.v) / 2 + radius};

    struct door_area area;
    struct spot normal = {turned.cosine, turned.sine};
    for (int side = 0; side < DOOR_SIDES; side++) {
        area.sides[side] =
            (struct half_plane){normal, normal.u * centre.u + normal.v * centre.v + halves[side % 2]};
        normal = (struct spot){-normal.v, normal.u};
    }

    /* One can walk under a door that is overhead, and over one that hardly rises from the floor. */
    double low = grid_height(grid, door->box.min) - agent->agent_height / grid->cell;
    double high = grid_height(grid, door->box.max) - MAX(agent->agent_climb / grid->cell, 1) / 2;
    struct spot reach = {fabs(turned.cosine) * halves[0] + fabs(turned.sine) * halves[1],
                         fabs(turned.sine) * halves[0] + fabs(turned.cosine) * halves[1]};
    area.extent = (struct extent){{(float)(centre.u - reach.u), (float)(centre.v - reach.v), (float)low},
                                  {(float)(centre.u + reach.u), (float)(centre.v + reach.v), (float)high}};
    return area;
}

struct door_area door_area_widened(const struct door_area *area, double margin)
{
    struct door_area widened = {.extent = extent_everywhere()};
    struct spot normal = area->sides[0].normal;
    double reach = margin * (fabs(normal.u) + fabs(normal.v));
    for (int side = 0; side < DOOR_SIDES; side++)
        widened.sides[side] =
            (struct half_plane){area->sides[side].normal, area->sides[side].offset + margin};
    for (int axis = 0; axis < 2; axis++) {
        widened.extent.min[axis] = (float)(area->extent.min[axis] - reach);
        widened.extent.max[axis] = (float)(area->extent.max[axis] + reach);
    }
    return widened;
}

/* Clipping adds one corner at most, unless rounding has dented the outline. */
struct outline {
    struct spot corners[2 * MAX_POLYGON_CORNERS + 4];
    unsigned count;
};

static void clip(const struct outline *outline, struct half_plane half, struct outline *inner)
{
    inner->count = 0;
    for (unsigned i = 0; i < outline->count && inner->count + 2 <= COUNT_OF(inner->corners); i++) {
        struct spot a = outline->corners[i];
        struct spot b = outline->corners[i + 1 < outline->count ? i + 1 : 0];
        double a_excess = half_plane_excess(half, a) + 2 * CUT_TOLERANCE;
        double b_excess = half_plane_excess(half, b) + 2 * CUT_TOLERANCE;
        if (a_excess < 0) inner->corners[inner->count++] = a;
        if ((a_excess < 0) != (b_excess < 0))
            inner->corners[inner->count++] = spot_between(a, b, a_excess / (a_excess - b_excess));
    }
}

bool door_area_meets(const struct door_area *area, const struct navmesh *navmesh,
                     const struct polygon *polygon)
{
    struct outline outlines[2];
    outlines[0].count = polygon->count;
    for (unsigned i = 0; i < polygon->count; i++) outlines[0].corners[i] = polygon_corner(polygon, i);
    for (int side = 0; side < DOOR_SIDES; side++) {
        clip(&outlines[side % 2], area->sides[side], &outlines[1 - side % 2]);
        if (outlines[1 - side % 2].count == 0) return false;
    }
    double low = INFINITY;
    double high = -INFINITY;
    for (unsigned i = 0; i < outlines[0].count; i++) {
        double height = navmesh_height(navmesh, polygon, outlines[0].corners[i]);
        low = MIN(low, height);
        high = MAX(high, height);
    }
    return low < area->extent.max[2] && high > area->extent.min[2];
}

bool door_area_clip(const struct door_area *area, struct spot from, struct spot to, double *enter,
                    double *leave)
{
    *enter = 0;
    *leave = 1;
    for (int side = 0; side < DOOR_SIDES; side++) {
        double start = half_plane_excess(area->sides[side], from) + 5 * CUT_TOLERANCE;
        double end = half_plane_excess(area->sides[side], to) + 5 * CUT_TOLERANCE;
        if (start >= 0 && end >= 0) return false;
        if (start > 0) *enter = MAX(*enter, start / (start - end));
        if (end > 0) *leave = MIN(*leave, start / (start - end));
    }
    return *enter < *leave;
}
