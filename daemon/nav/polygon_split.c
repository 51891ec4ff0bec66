#include "nav/polygon_split.h"

#include <math.h>

static void insert_corner(struct polygon *polygon, unsigned edge, struct corner corner)
{
    for (unsigned i = polygon->count++; i > edge; i--) {
        polygon->corners[i] = polygon->corners[i - 1];
        polygon->neighbours[i] = polygon->neighbours[i - 1];
    }
    polygon->corners[edge + 1] = corner;
}

/* The piece with the corners from `first` round to `last`, and `beyond` across the edge that closes it. */
static struct polygon piece_of(const struct polygon *whole, unsigned first, unsigned last, uint32_t beyond)
{
    struct polygon piece = *whole;
    piece.count = 0;
    for (unsigned i = first; i != last; i = polygon_next(whole, i)) {
        piece.corners[piece.count] = whole->corners[i];
        piece.neighbours[piece.count++] = whole->neighbours[i];
    }
    piece.corners[piece.count] = whole->corners[last];
    piece.neighbours[piece.count++] = beyond;
    return piece;
}

/* Splits along a diagonal. The corners from `first` round to `last` keep the number. Returns the other's. */
static uint32_t split(polygon_list *polygons, uint32_t index, unsigned first, unsigned last)
{
    struct polygon whole = polygons->items[index];
    uint32_t added = polygons->count;
    LIST_PUSH(*polygons, piece_of(&whole, last, first, index));
    polygons->items[index] = piece_of(&whole, first, last, added);
    polygons->items[index].next_piece = added;

    const struct polygon *piece = &polygons->items[added];
    for (unsigned edge = 0; edge + 1 < piece->count; edge++) {
        if (piece->neighbours[edge] == NO_POLYGON) continue;
        struct polygon *neighbour = &polygons->items[piece->neighbours[edge]];
        int shared = polygon_shared_edge(neighbour, piece, edge);
        if (shared >= 0) neighbour->neighbours[shared] = added;
    }
    return added;
}

/* Splits a polygon that has too many corners, as evenly as it can. */
static void fit(polygon_list *polygons, uint32_t index)
{
    const struct polygon *polygon = &polygons->items[index];
    if (polygon->count <= MAX_POLYGON_CORNERS) return;
    double half = polygon_area(polygon) / 2;
    double least = INFINITY;
    unsigned best_first = 0;
    unsigned best_last = polygon->count / 2;
    for (unsigned first = 0; first < polygon->count; first++)
        for (unsigned last = first + 2; last < polygon->count; last++) {
            struct polygon piece = piece_of(polygon, first, last, NO_POLYGON);
            if (MAX(piece.count, polygon->count + 2 - piece.count) > MAX_POLYGON_CORNERS) continue;
            double unevenness = fabs(polygon_area(&piece) - half);
            if (unevenness >= least) continue;
            least = unevenness;
            best_first = first;
            best_last = last;
        }
    split(polygons, index, best_first, best_last);
}

void polygons_add_corner(polygon_list *polygons, uint32_t index, unsigned edge, struct corner corner)
{
    insert_corner(&polygons->items[index], edge, corner);
    fit(polygons, index);
}

/* -1 inside, 0 on the line, 1 outside. */
static int side_of(const struct polygon *polygon, unsigned corner, struct half_plane half)
{
    double excess = half_plane_excess(half, polygon_corner(polygon, corner));
    return (excess > CUT_TOLERANCE) - (excess < -CUT_TOLERANCE);
}

/* Where the outline, from a corner on one side, first reaches the line. If that is within an edge, a corner
 * is put there and in the neighbour, which is given in `touched`. */
static unsigned reach_line(polygon_list *polygons, uint32_t index, unsigned from, struct half_plane half,
                           uint32_t *touched)
{
    struct polygon *polygon = &polygons->items[index];
    int side = side_of(polygon, from, half);
    while (side_of(polygon, polygon_next(polygon, from), half) == side) from = polygon_next(polygon, from);
    unsigned to = polygon_next(polygon, from);
    *touched = NO_POLYGON;
    if (side_of(polygon, to, half) == 0) return to;

    struct spot a = polygon_corner(polygon, from);
    struct spot b = polygon_corner(polygon, to);
    double excess = half_plane_excess(half, a);
    struct spot crossing = spot_between(a, b, excess / (excess - half_plane_excess(half, b)));
    struct corner corner = {(float)crossing.u, (float)crossing.v};
    *touched = polygon->neighbours[from];
    if (*touched != NO_POLYGON) {
        struct polygon *neighbour = &polygons->items[*touched];
        int shared = polygon_shared_edge(neighbour, polygon, from);
        if (shared >= 0) insert_corner(neighbour, (unsigned)shared, corner);
    }
    insert_corner(polygon, from, corner);
    return from + 1;
}

void polygons_cut(polygon_list *polygons, uint32_t index, struct half_plane half)
{
    const struct polygon *polygon = &polygons->items[index];
    unsigned count = polygon->count;
    unsigned inside = count;
    unsigned outside = count;
    for (unsigned i = 0; i < count; i++) {
        int side = side_of(polygon, i, half);
        if (side < 0) inside = i;
        if (side > 0) outside = i;
    }
    if (inside == count || outside == count) return;

    /* A new corner moves those after it up by one. */
    uint32_t touched[2];
    unsigned last = reach_line(polygons, index, inside, half, &touched[0]);
    if (polygon->count > count && outside >= last) outside++;
    count = polygon->count;
    unsigned first = reach_line(polygons, index, outside, half, &touched[1]);
    if (polygon->count > count && last >= first) last++;

    /* Far from the origin, rounding may leave no diagonal between them. */
    if (first != last && polygon_next(polygon, first) != last && polygon_next(polygon, last) != first)
        fit(polygons, split(polygons, index, first, last));
    fit(polygons, index);
    for (size_t i = 0; i < COUNT_OF(touched); i++)
        if (touched[i] != NO_POLYGON) fit(polygons, touched[i]);
}
