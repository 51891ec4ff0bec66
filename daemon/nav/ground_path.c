/* A path is a straight line if it can be. Otherwise Detour finds a corridor of polygons and the turns in it.
 */
#include "base/thread_pool.h"
#include "nav/ground.h"
#include "nav/ground_parts.h"

/* Measuring between the middles of edges overstates the way so far, so the search overstates what is left as
 * well. It then looks at far fewer polygons, for a way that is hardly longer. If it runs out of room, it
 * tries again in haste. */
#define GREED 1.4F
#define HASTY_GREED 3.0F

/* The last resort, for a maze that is too large for Detour: the corridor with the fewest polygons. */
static void flood_corridor(const struct ground *ground, const struct detour_ends *ends)
{
    const struct layout *layout = ground->layout;
    struct workspace *workspace = ground->workspace;
    LIST_RESERVE(workspace->parents, layout->polygons.count);
    uint32_t *parents = memset(workspace->parents.items, 0xff, layout->polygons.count * sizeof *parents);
    parents[ends->to_polygon] = ends->to_polygon;
    workspace->pending.count = 0;
    LIST_PUSH(workspace->pending, ends->to_polygon);
    for (uint32_t i = 0; i < workspace->pending.count && parents[ends->from_polygon] == NO_POLYGON; i++) {
        thread_pool_yield();
        const struct polygon *polygon = &layout->polygons.items[workspace->pending.items[i]];
        for (unsigned edge = 0; edge < polygon->count; edge++) {
            uint32_t neighbour = polygon->neighbours[edge];
            if (!layout_is_open(layout, neighbour) || parents[neighbour] != NO_POLYGON) continue;
            parents[neighbour] = workspace->pending.items[i];
            LIST_PUSH(workspace->pending, neighbour);
        }
    }
    if (parents[ends->from_polygon] == NO_POLYGON) return;
    for (uint32_t polygon = ends->from_polygon; polygon != ends->to_polygon; polygon = parents[polygon])
        LIST_PUSH(workspace->corridor, polygon);
    LIST_PUSH(workspace->corridor, ends->to_polygon);
}

static bool search_corridor(const struct ground *ground, const struct detour_ends *ends, float greed)
{
    struct workspace *workspace = ground->workspace;
    if (!workspace->search) workspace->search = detour_search_create();
    if (!workspace->search) memory_exhausted();
    LIST_RESERVE(workspace->corridor, layout_longest_corridor(ground->layout));
    int count = detour_find_corridor(ground->layout->detour, workspace->search, ends, greed,
                                     workspace->corridor.items);
    if (count < 0) memory_exhausted();
    workspace->corridor.count = (uint32_t)count;
    thread_pool_check_time(); /* one search may take milliseconds */
    return count > 0;
}

static bool find_corridor(const struct ground *ground, const struct detour_ends *ends)
{
    if (!search_corridor(ground, ends, GREED) && !search_corridor(ground, ends, HASTY_GREED))
        flood_corridor(ground, ends);
    return ground->workspace->corridor.count > 0;
}

/* The flat's endless polygons have no middles to measure from, so a search keeps to the part with the doors.
 */
static struct waypoint step_inside(const struct ground *ground, struct waypoint end)
{
    const struct extent *inner = &ground->inner;
    struct spot spot = {MIN(MAX(end.spot.u, inner->min[0] + 1.0), inner->max[0] - 1.0),
                        MIN(MAX(end.spot.v, inner->min[1] + 1.0), inner->max[1] - 1.0)};
    if (spot.u == end.spot.u && spot.v == end.spot.v) return end;
    crossing_list *crossings = &ground->workspace->crossings;
    if (!layout_trace(ground->layout, end.polygon, end.spot, spot, crossings)) return end;
    return (struct waypoint){.spot = spot, .polygon = crossings->items[crossings->count - 1].polygon};
}

/* Puts a waypoint before those ahead, unless it is at the next one or at the start. */
static void add_before(struct workspace *workspace, struct waypoint waypoint, struct spot start)
{
    struct spot next = workspace->ahead.items[workspace->ahead.count - 1].spot;
    if (spot_square_span(waypoint.spot, next) > 1e-6 && spot_square_span(waypoint.spot, start) > 1e-6)
        LIST_PUSH(workspace->ahead, waypoint);
}

static bool find_waypoints(const struct ground *ground, struct waypoint from, struct waypoint to)
{
    struct layout *layout = ground->layout;
    struct workspace *workspace = ground->workspace;
    struct waypoint first = step_inside(ground, from);
    struct waypoint last = step_inside(ground, to);
    struct detour_ends ends = {first.polygon, last.polygon, first.spot, last.spot};
    if (!find_corridor(ground, &ends)) return false;
    const index_list *corridor = &workspace->corridor;
    LIST_EACH (index, *corridor) memory_prefetch(ground_polygon(ground, *index), sizeof(struct polygon));
    LIST_RESERVE(workspace->turns, corridor->count);
    int count = detour_find_turns(layout->detour, workspace->search, &ends, corridor->items, corridor->count,
                                  workspace->turns.items);
    if (count < 0) memory_exhausted();

    to.step = last.step = corridor->count - 1;
    workspace->ahead.count = 0;
    LIST_PUSH(workspace->ahead, to);
    add_before(workspace, last, from.spot);
    while (count-- > 0) {
        const struct detour_turn *turn = &workspace->turns.items[count];
        struct waypoint waypoint = {.spot = {turn->corner.u, turn->corner.v},
                                    .polygon = corridor->items[turn->step],
                                    .step = turn->step};
        __builtin_prefetch(&layout->corner_heights[waypoint.polygon]);
        add_before(workspace, waypoint, from.spot);
    }
    add_before(workspace, first, from.spot);
    LIST_PUSH(workspace->ahead, from);
    ground_tighten(ground);
    return true;
}

/* How far from one spot toward another the polygon's edge with its neighbour is. */
static double share_at_edge(const struct polygon *polygon, uint32_t neighbour, struct spot from,
                            struct spot to)
{
    unsigned edge = 0;
    while (edge + 1 < polygon->count && polygon->neighbours[edge] != neighbour) edge++;
    struct spot a = polygon_corner(polygon, edge);
    struct spot b = polygon_corner(polygon, polygon_next(polygon, edge));
    double a_side = spot_side(from, to, a);
    double b_side = spot_side(from, to, b);
    struct spot at = spot_between(a, b, a_side == b_side ? 0.5 : MIN(MAX(a_side / (a_side - b_side), 0), 1));
    return ((at.u - from.u) * (to.u - from.u) + (at.v - from.v) * (to.v - from.v)) /
           MAX(spot_square_span(from, to), 1e-12);
}

static void follow_corridor(const struct ground *ground, const struct waypoint *from,
                            const struct waypoint *to)
{
    struct workspace *workspace = ground->workspace;
    const uint32_t *corridor = workspace->corridor.items;
    double until = 0;
    workspace->crossings.count = 0;
    for (uint32_t step = from->step; step < to->step; step++) {
        double share =
            share_at_edge(ground_polygon(ground, corridor[step]), corridor[step + 1], from->spot, to->spot);
        until = MIN(MAX(share, until), 1);
        LIST_PUSH(workspace->crossings, (struct crossing){corridor[step], -1, until});
    }
    LIST_PUSH(workspace->crossings, (struct crossing){corridor[to->step], -1, 1});
}

static struct waypoint waypoint_at(const struct ground *ground, const struct place *place)
{
    return (struct waypoint){.spot = grid_spot(ground_grid(ground), place->point),
                             .polygon = (uint32_t)place->polygon};
}

/* Nearly all turns are at corners, whose heights cost a ray each and so are kept. */
static struct vec3 turn_point(const struct ground *ground, const struct waypoint *turn, struct vec3 near)
{
    const struct polygon *polygon = ground_polygon(ground, turn->polygon);
    unsigned corner = 0;
    while (corner < polygon->count && spot_square_span(polygon_corner(polygon, corner), turn->spot) > 0)
        corner++;
    if (!ground->level || corner == polygon->count)
        return ground_point(ground, turn->polygon, turn->spot, near);

    _Atomic double *kept = &ground->layout->corner_heights[turn->polygon][corner];
    double height = atomic_load_explicit(kept, memory_order_relaxed);
    if (height == 0) {
        height = ground_point(ground, turn->polygon, turn->spot, near).along[ground->up];
        atomic_store_explicit(kept, height, memory_order_relaxed);
    }
    struct vec3 point = grid_point(ground_grid(ground), turn->spot, 0);
    point.along[ground->up] = height;
    return point;
}

/* Adds the points after the first. The two places are on one island. */
static bool add_way(const struct ground *ground, const struct place *from, const struct place *to,
                    point_list *points)
{
    struct workspace *workspace = ground->workspace;
    struct waypoint start = waypoint_at(ground, from);
    struct waypoint end = waypoint_at(ground, to);
    if (ground_leads_straight(ground, &start, &end)) {
        ground_add_stretch(ground, &workspace->crossings, to->point, points);
        return true;
    }
    if (!find_waypoints(ground, start, end)) {
        LIST_PUSH(*points, from->point);
        return false;
    }
    for (uint32_t i = 1; i < workspace->waypoints.count; i++) {
        const struct waypoint *next = &workspace->waypoints.items[i];
        if (next->is_shortcut)
            ground_leads_straight(ground, next - 1, next);
        else
            follow_corridor(ground, next - 1, next);
        bool is_last = i + 1 == workspace->waypoints.count;
        struct vec3 point = is_last ? to->point : turn_point(ground, next, from->point);
        ground_add_stretch(ground, &workspace->crossings, point, points);
    }
    return true;
}

bool ground_path(struct ground *ground, const struct place *from, const struct place *to, point_list *points)
{
    struct place end = *to;
    if (!ground->level) end.point.along[ground->up] = from->point.along[ground->up];
    points->count = 0;
    LIST_PUSH(*points, from->point);
    if (!ground->layout) {
        LIST_PUSH(*points, end.point);
        return true;
    }
    ground_prepare(ground);
    bool is_joined =
        ground_island(ground, (uint32_t)from->polygon) == ground_island(ground, (uint32_t)to->polygon);
    if (!is_joined) end = ground_nearest_on_island(ground, from, end.point);
    return add_way(ground, from, &end, points) && is_joined;
}
