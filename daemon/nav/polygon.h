/* The convex polygons of a navmesh, as seen from above. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_POLYGON UINT32_MAX
#define MAX_POLYGON_CORNERS 6 /* as in Detour */

/* A point seen from above, in cells from the navmesh's origin. */
struct spot {
    double u, v;
};

struct corner {
    float u, v;
};

/* The corners go anticlockwise, and three may be in line. Edge i leads from corner i to the next. Neighbours
 * share the whole of an edge, even between tiles. */
struct polygon {
    uint32_t count;
    uint32_t relief;     /* which gives its heights */
    uint32_t region;     /* one can walk all over a region, whatever the doors do */
    uint32_t next_piece; /* of the polygon that it was split from, or NO_POLYGON */
    struct corner corners[MAX_POLYGON_CORNERS + 2]; /* two more while it is being cut */
    uint32_t neighbours[MAX_POLYGON_CORNERS + 2];   /* NO_POLYGON at a wall */
};

static inline unsigned polygon_next(const struct polygon *polygon, unsigned corner)
{
    return corner + 1 < polygon->count ? corner + 1 : 0;
}

static inline struct spot polygon_corner(const struct polygon *polygon, unsigned corner)
{
    struct spot spot = {polygon->corners[corner].u, polygon->corners[corner].v};
    return spot;
}

/* Twice the triangle's area: positive if `c` is to the left of the line from `a` to `b`. */
static inline double spot_side(struct spot a, struct spot b, struct spot c)
{
    return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u);
}

static inline double spot_square_span(struct spot a, struct spot b)
{
    return (b.u - a.u) * (b.u - a.u) + (b.v - a.v) * (b.v - a.v);
}

static inline struct spot spot_between(struct spot a, struct spot b, double share)
{
    struct spot spot = {a.u + (b.u - a.u) * share, a.v + (b.v - a.v) * share};
    return spot;
}

double polygon_area(const struct polygon *polygon);
struct spot polygon_centre(const struct polygon *polygon);
bool polygon_is_convex(const struct polygon *polygon);

/* Returns whether the polygon holds the spot. If not, moves it to the nearest that it does hold. */
bool polygon_clamp(const struct polygon *polygon, struct spot *spot);

/* Moves a spot on the polygon's edge a hair inward, so that it stays inside when it is rounded. */
#define POLYGON_HAIR 0.02
struct spot polygon_inset(const struct polygon *polygon, struct spot spot);

/* Which edge of `polygon` is the other's edge the other way round, or -1. */
int polygon_shared_edge(const struct polygon *polygon, const struct polygon *other, unsigned edge);
