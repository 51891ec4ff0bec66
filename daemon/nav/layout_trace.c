/* Detour has a ray too, but it loses its way at corners and along edges, and that is just where paths run. */
#include "nav/layout.h"

#include "base/thread_pool.h"

/* How far outside an edge a spot may be and still count as inside, in cells times the edge's length. */
#define SLACK 1e-6

struct way_out {
    int edge;     /* -1 if the end is in the polygon */
    double share; /* of the stretch */
};

/* A bit for each edge that the spot lies beyond. It has no branches, since none could be foreseen. */
static unsigned edges_passed(const struct polygon *polygon, struct spot spot)
{
    unsigned edges = 0;
    struct spot b = polygon_corner(polygon, 0);
    for (unsigned edge = polygon->count; edge-- > 0;) {
        struct spot a = polygon_corner(polygon, edge);
        edges = edges << 1 | (spot_side(a, b, spot) < -SLACK);
        b = a;
    }
    return edges;
}

/* Of the edges that the end lies beyond, the one that the line passes through. Where it passes through a
 * corner, one that is open. */
static struct way_out find_way_out(const struct layout *layout, const struct polygon *polygon,
                                   struct spot from, struct spot to)
{
    struct way_out best = {-1, 1};
    double least_miss = INFINITY;
    for (unsigned edges = edges_passed(polygon, to); edges && least_miss > 0; edges &= edges - 1) {
        unsigned edge = (unsigned)__builtin_ctz(edges);
        struct spot a = polygon_corner(polygon, edge);
        struct spot b = polygon_corner(polygon, polygon_next(polygon, edge));
        double end_side = spot_side(a, b, to);
        double miss = MAX(spot_side(from, to, a), 0) + MAX(-spot_side(from, to, b), 0);
        if (!layout_is_open(layout, polygon->neighbours[edge])) miss += SLACK;
        if (miss >= least_miss) continue;
        least_miss = miss;
        double start_side = MAX(spot_side(a, b, from), 0);
        best = (struct way_out){(int)edge, start_side / (start_side - end_side)};
    }
    return best;
}

/* A line that runs along an edge and into a wall at its end may go on from the edge's other side. Returns the
 * polygon there, or NO_POLYGON. */
static uint32_t find_sidestep(const struct layout *layout, const struct polygon *polygon, unsigned wall,
                              struct spot from, struct spot to)
{
    const unsigned edges[] = {(wall ? wall : polygon->count) - 1, polygon_next(polygon, wall)};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        if (layout_is_open(layout, polygon->neighbours[edges[i]]) &&
            fabs(spot_side(from, to, polygon_corner(polygon, edges[i]))) < SLACK &&
            fabs(spot_side(from, to, polygon_corner(polygon, polygon_next(polygon, edges[i])))) < SLACK)
            return polygon->neighbours[edges[i]];
    return NO_POLYGON;
}

/* Most of a trace's time would go on waiting for the next polygon, and then for the heights along it. */
static inline void prefetch_round(const struct layout *layout, const struct polygon *polygon)
{
    __builtin_prefetch(&layout->navmesh->reliefs.items[polygon->relief]);
    for (unsigned edge = 0; edge < MAX_POLYGON_CORNERS; edge++) {
        uint32_t neighbour = polygon->neighbours[edge];
        const struct polygon *next =
            neighbour < layout->polygons.count ? &layout->polygons.items[neighbour] : polygon;
        memory_prefetch(next, sizeof *next);
    }
}

bool layout_trace(const struct layout *layout, uint32_t polygon, struct spot from, struct spot to,
                  crossing_list *crossings)
{
    double share = 0;
    double sidestepped = -1;
    crossings->count = 0;
    thread_pool_yield();
    /* No line enters a polygon twice, but a damaged level must not keep us going round. */
    while (crossings->count <= layout->polygons.count) {
        const struct polygon *here = &layout->polygons.items[polygon];
        prefetch_round(layout, here);
        struct way_out out = find_way_out(layout, here, from, to);
        share = MAX(share, out.share);
        LIST_PUSH(*crossings, (struct crossing){polygon, out.edge, share});
        if (out.edge < 0) return true;
        polygon = here->neighbours[out.edge];
        if (layout_is_open(layout, polygon)) continue;
        polygon =
            share > sidestepped ? find_sidestep(layout, here, (unsigned)out.edge, from, to) : NO_POLYGON;
        if (polygon == NO_POLYGON) break;
        sidestepped = share;
    }
    return false;
}
