#include "nav/polygon.h"

#include "base/memory.h"

#include <math.h>

double polygon_area(const struct polygon *polygon)
{
    double twice = 0;
    for (unsigned i = 2; i < polygon->count; i++)
        twice +=
            spot_side(polygon_corner(polygon, 0), polygon_corner(polygon, i - 1), polygon_corner(polygon, i));
    return twice / 2;
}

struct spot polygon_centre(const struct polygon *polygon)
{
    struct spot sum = {0, 0};
    for (unsigned i = 0; i < polygon->count; i++) {
        sum.u += polygon->corners[i].u;
        sum.v += polygon->corners[i].v;
    }
    return (struct spot){sum.u / polygon->count, sum.v / polygon->count};
}

bool polygon_is_convex(const struct polygon *polygon)
{
    for (unsigned edge = 0; edge < polygon->count; edge++) {
        struct spot a = polygon_corner(polygon, edge);
        struct spot b = polygon_corner(polygon, polygon_next(polygon, edge));
        for (unsigned i = 0; i < polygon->count; i++)
            if (spot_side(a, b, polygon_corner(polygon, i)) < 0) return false;
    }
    return true;
}

static struct spot nearest_on_edge(struct spot a, struct spot b, struct spot spot)
{
    double along = (spot.u - a.u) * (b.u - a.u) + (spot.v - a.v) * (b.v - a.v);
    if (along <= 0) return a;
    double square = spot_square_span(a, b);
    return along >= square ? b : spot_between(a, b, along / square);
}

static bool holds(const struct polygon *polygon, struct spot spot)
{
    bool has_area = false;
    struct spot a = polygon_corner(polygon, polygon->count - 1);
    for (unsigned i = 0; i < polygon->count; i++) {
        struct spot b = polygon_corner(polygon, i);
        double side = spot_side(a, b, spot);
        if (side < 0) return false;
        has_area |= side > 0;
        a = b;
    }
    return has_area;
}

bool polygon_clamp(const struct polygon *polygon, struct spot *spot)
{
    if (holds(polygon, *spot)) return true;
    struct spot a = polygon_corner(polygon, polygon->count - 1);
    struct spot nearest = a;
    double least = INFINITY;
    for (unsigned i = 0; i < polygon->count; i++) {
        struct spot b = polygon_corner(polygon, i);
        struct spot candidate = nearest_on_edge(a, b, *spot);
        double square = spot_square_span(candidate, *spot);
        if (square < least) {
            least = square;
            nearest = candidate;
        }
        a = b;
    }
    *spot = nearest;
    return false;
}

struct spot polygon_inset(const struct polygon *polygon, struct spot spot)
{
    struct spot centre = polygon_centre(polygon);
    return spot_between(spot, centre, POLYGON_HAIR / MAX(sqrt(spot_square_span(spot, centre)), POLYGON_HAIR));
}

static bool is_same_corner(struct corner a, struct corner b)
{
    return a.u == b.u && a.v == b.v;
}

int polygon_shared_edge(const struct polygon *polygon, const struct polygon *other, unsigned edge)
{
    for (unsigned i = 0; i < polygon->count; i++)
        if (is_same_corner(polygon->corners[i], other->corners[polygon_next(other, edge)]) &&
            is_same_corner(polygon->corners[polygon_next(polygon, i)], other->corners[edge]))
            return (int)i;
    return -1;
}
