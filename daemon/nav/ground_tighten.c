/* Detour's search measures between the middles of edges, so its corridor may stray, and the way through it may turn
 * in the open. Such a turn is dropped, or moved in to the corners that are really in the way. */
#include "nav/ground_parts.h"

enum { MAX_CORNERS = 4 /* that one turn may become */, MAX_SWEEPS = 6 /* walls passed in looking for a corner */ };

struct turn {
    struct waypoint before, at, after;
};

bool ground_leads_straight(const struct ground *ground, const struct waypoint *from, const struct waypoint *to)
{
    struct layout *layout = ground->layout;
    crossing_list *crossings = &layout->workspace.crossings;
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
    return !layout_trace(ground->layout, turn->at.polygon, at, spot_between(back, on, 0.5), &ground->layout->workspace.crossings);
}

/* Swings a line from `from` to the waypoint after the turn out toward the turn, until it is clear. Gives where it
 * then leads: to that waypoint, or to a corner on the way. */
static bool sweep(const struct ground *ground, const struct turn *turn, const struct waypoint *from, struct waypoint *found)
{
    const crossing_list *crossings = &ground->layout->workspace.crossings;
    bool is_left = spot_side(from->spot, turn->after.spot, turn->at.spot) > 0;
    *found = turn->after;
    for (int i = 0; i < MAX_SWEEPS; i++) {
        if (ground_leads_straight(ground, from, found)) return true;
        const struct crossing *last = &crossings->items[crossings->count - 1];
        if (last->edge < 0) return false;
        const struct polygon *polygon = ground_polygon(ground, last->polygon);
        unsigned corner = is_left ? polygon_next(polygon, (unsigned)last->edge) : (unsigned)last->edge;
        *found = (struct waypoint){.spot = polygon_corner(polygon, corner), .polygon = last->polygon};
        if (spot_square_span(from->spot, found->spot) < 1e-6) return false;
    }
    return false;
}

/* Puts ahead the corners of a shorter way round than the turn, if it finds one. */
static bool pull_in(const struct ground *ground, const struct turn *turn)
{
    struct waypoint corners[MAX_CORNERS + 2] = {turn->before};
    double saved = span(turn->before.spot, turn->at.spot) + span(turn->at.spot, turn->after.spot);
    for (int count = 0; count <= MAX_CORNERS; count++) {
        struct waypoint *next = &corners[count + 1];
        if (!sweep(ground, turn, &corners[count], next)) return false;
        next->is_shortcut = true;
        saved -= span(corners[count].spot, next->spot);
        double left = span(next->spot, turn->after.spot);
        if (saved - left < 0.01) return false;
        if (left > 0) continue;
        if (next->polygon != turn->after.polygon) return false;
        for (; count > 0; count--) LIST_PUSH(ground->layout->workspace.ahead, corners[count]);
        return true;
    }
    return false;
}

void ground_tighten(const struct ground *ground)
{
    struct workspace *workspace = &ground->layout->workspace;
    uint32_t pulls_left = 2 * workspace->ahead.count;
    workspace->waypoints.count = 0;
    while (workspace->ahead.count > 0) {
        uint32_t next = workspace->ahead.count - 1;
        uint32_t count = workspace->waypoints.count;
        if (count >= 2) {
            struct turn turn = {workspace->waypoints.items[count - 2], workspace->waypoints.items[count - 1], workspace->ahead.items[next]};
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
