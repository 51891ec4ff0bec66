/* Detour's search measures between the middles of edges, so its corridor may stray: the way through it may
 * turn in the open, or go round the longer side of something. Both are mended by feeling along the walls. */
#include "nav/ground_parts.h"

enum {
    MAX_CORNERS = 8,     /* in a way round */
    MAX_SWEEPS = 6,      /* walls passed in looking for the next corner */
    MAX_FAN = 32,        /* polygons round one corner */
    SHORT_WAYPOINTS = 6, /* a way with more than this is not tried on the other side, */
};
#define NEARLY_STRAIGHT 1.03 /* nor is one that is only this much longer than a straight line */

enum side { SIDE_RIGHT, SIDE_LEFT };

struct turn {
    struct waypoint before, at, after;
};

bool ground_leads_straight(const struct ground *ground, const struct waypoint *from,
                           const struct waypoint *to)
{
    struct layout *layout = ground->layout;
    crossing_list *crossings = &ground->workspace->crossings;
    if (!layout_trace(layout, from->polygon, from->spot, to->spot, crossings)) return false;
    uint32_t last = crossings->items[crossings->count - 1].polygon;
    return last == to->polygon ||
           fabs(navmesh_height(layout->navmesh, ground_polygon(ground, last), to->spot) -
                navmesh_height(layout->navmesh, ground_polygon(ground, to->polygon), to->spot)) <
               ground->agent.agent_height / ground->agent.cell / 2;
}

static double span(struct spot a, struct spot b)
{
    return sqrt(spot_square_span(a, b));
}

/* Whether there is a wall just inside the turn. */
static bool is_at_wall(const struct ground *ground, const struct turn *turn)
{
    struct spot at = turn->at.spot;
    struct spot back = spot_between(at, turn->before.spot, 1 / MAX(span(at, turn->before.spot), 1));
    struct spot on = spot_between(at, turn->after.spot, 1 / MAX(span(at, turn->after.spot), 1));
    return !layout_trace(ground->layout, turn->at.polygon, at, spot_between(back, on, 0.5),
                         &ground->workspace->crossings);
}

/* The far end of a wall on one side, as one faces it. If one stands at that end, then that of the next wall.
 */
static struct waypoint end_of_wall(const struct ground *ground, struct crossing wall, enum side side,
                                   struct spot from)
{
    const struct polygon *polygon = ground_polygon(ground, wall.polygon);
    unsigned edge = (unsigned)wall.edge;
    struct spot end = polygon_corner(polygon, side == SIDE_LEFT ? polygon_next(polygon, edge) : edge);
    for (int i = 0; i < MAX_FAN && spot_square_span(from, end) < 1e-6; i++) {
        edge = (edge + (side == SIDE_LEFT ? 1 : polygon->count - 1)) % polygon->count;
        uint32_t neighbour = polygon->neighbours[edge];
        if (!layout_is_open(ground->layout, neighbour)) {
            end = polygon_corner(polygon, side == SIDE_LEFT ? polygon_next(polygon, edge) : edge);
            continue;
        }
        int shared = polygon_shared_edge(ground_polygon(ground, neighbour), polygon, edge);
        if (shared < 0) break;
        edge = (unsigned)shared;
        wall.polygon = neighbour;
        polygon = ground_polygon(ground, neighbour);
    }
    return (struct waypoint){.spot = end, .polygon = wall.polygon};
}

/* Swings a line from one waypoint to another out to one side until it is clear, and moves `to` to where it
 * then leads. */
static bool sweep(const struct ground *ground, const struct waypoint *from, enum side side,
                  struct waypoint *to)
{
    const crossing_list *crossings = &ground->workspace->crossings;
    for (int i = 0; i < MAX_SWEEPS; i++) {
        if (ground_leads_straight(ground, from, to)) return true;
        const struct crossing *last = &crossings->items[crossings->count - 1];
        if (last->edge < 0) return false;
        *to = end_of_wall(ground, *last, side, from->spot);
        if (spot_square_span(from->spot, to->spot) < 1e-6) return false;
    }
    return false;
}

/* Looks for a way that keeps to one side of what is between two waypoints, and is shorter than the limit.
 * Puts its corners ahead. */
static bool go_round(const struct ground *ground, struct waypoint from, struct waypoint to, enum side side,
                     double limit)
{
    struct waypoint corners[MAX_CORNERS + 2] = {from};
    for (int count = 0; count <= MAX_CORNERS; count++) {
        struct waypoint *next = &corners[count + 1];
        *next = to;
        if (!sweep(ground, &corners[count], side, next)) return false;
        next->is_shortcut = true;
        limit -= span(corners[count].spot, next->spot);
        double left = span(next->spot, to.spot);
        if (left > limit - 0.01) return false;
        if (left > 0) continue;
        if (next->polygon != to.polygon) return false;
        for (; count > 0; count--) LIST_PUSH(ground->workspace->ahead, corners[count]);
        return true;
    }
    return false;
}

static bool pull_in(const struct ground *ground, const struct turn *turn)
{
    enum side side =
        spot_side(turn->before.spot, turn->after.spot, turn->at.spot) > 0 ? SIDE_LEFT : SIDE_RIGHT;
    return go_round(ground, turn->before, turn->after, side,
                    span(turn->before.spot, turn->at.spot) + span(turn->at.spot, turn->after.spot));
}

/* Drops each turn that is not needed, or moves it in to the corners that are really in the way. */
static void pull_tight(const struct ground *ground)
{
    struct workspace *workspace = ground->workspace;
    uint32_t pulls_left = 2 * workspace->ahead.count;
    workspace->waypoints.count = 0;
    while (workspace->ahead.count > 0) {
        uint32_t next = workspace->ahead.count - 1;
        uint32_t count = workspace->waypoints.count;
        if (count >= 2) {
            struct turn turn = {workspace->waypoints.items[count - 2], workspace->waypoints.items[count - 1],
                                workspace->ahead.items[next]};
            bool is_needless = ground_leads_straight(ground, &turn.before, &turn.after);
            if (!is_needless && pulls_left > 0 && !is_at_wall(ground, &turn)) {
                pulls_left--;
                is_needless = pull_in(ground, &turn);
            }
            if (is_needless) {
                workspace->ahead.items[next].is_shortcut = true;
                workspace->waypoints.count--;
                continue;
            }
        }
        LIST_PUSH(workspace->waypoints, workspace->ahead.items[next]);
        workspace->ahead.count--;
    }
}

static double length_of(const waypoint_list *waypoints)
{
    double length = 0;
    for (uint32_t i = 1; i < waypoints->count; i++)
        length += span(waypoints->items[i - 1].spot, waypoints->items[i].spot);
    return length;
}

static void swap_with_rival(struct workspace *workspace)
{
    waypoint_list rival = workspace->rival;
    workspace->rival = workspace->waypoints;
    workspace->waypoints = rival;
}

static void try_other_side(const struct ground *ground)
{
    struct workspace *workspace = ground->workspace;
    struct waypoint from = workspace->waypoints.items[0];
    struct waypoint to = workspace->waypoints.items[workspace->waypoints.count - 1];
    double length = length_of(&workspace->waypoints);
    if (length <= NEARLY_STRAIGHT * span(from.spot, to.spot)) return;
    enum side side =
        spot_side(from.spot, to.spot, workspace->waypoints.items[1].spot) > 0 ? SIDE_RIGHT : SIDE_LEFT;
    to.is_shortcut = true;
    LIST_PUSH(workspace->ahead, to);
    /* It will be shorter once it is tight. */
    if (!go_round(ground, from, to, side, 1.5 * length)) return;
    LIST_PUSH(workspace->ahead, from);
    swap_with_rival(workspace);
    pull_tight(ground);
    if (length_of(&workspace->waypoints) >= length) swap_with_rival(workspace);
}

void ground_tighten(const struct ground *ground)
{
    pull_tight(ground);
    if (ground->workspace->waypoints.count <= SHORT_WAYPOINTS) try_other_side(ground);
}
