/* Splitting a navmesh's polygons so that neighbours still share whole edges. A polygon keeps its number for
 * one of its pieces. The others go at the end of the list, and follow it in the chain of `next_piece`. */
#pragma once

#include "base/list.h"
#include "nav/polygon.h"

typedef LIST(struct polygon) polygon_list;

/* The spots with `normal` . spot <= `offset`. The normal is one cell long. */
struct half_plane {
    struct spot normal;
    double offset;
};

static inline double half_plane_excess(struct half_plane half, struct spot spot)
{
    return half.normal.u * spot.u + half.normal.v * spot.v - half.offset;
}

/* A corner that is this near to a cut, in cells, counts as on it. */
#define CUT_TOLERANCE 0.01

/* Puts a corner into an edge that has no neighbour. */
void polygons_add_corner(polygon_list *polygons, uint32_t index, unsigned edge, struct corner corner);

/* Splits off what lies outside the half plane, if some of it lies on either side. */
void polygons_cut(polygon_list *polygons, uint32_t index, struct half_plane half);
