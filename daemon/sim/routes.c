#include "sim/routes.h"

#include "sim/link_search.h"
#include "sim/terrain.h"
#include "sim/walk_path.h"

struct destination routes_destination_on(struct ground *ground, const char *space, struct vec3 point)
{
    struct destination destination = {.space = space};
    if (!ground_locate(ground, point, INFINITY, &destination.place))
        destination.place = (struct place){point, .island = NO_ISLAND};
    return destination;
}

struct destination routes_destination(struct world *world, const char *space, struct vec3 point)
{
    struct space *found = space_find(world, space);
    return found ? routes_destination_on(space_ground(world, found), space, point)
                 : (struct destination){space, .place.point = point};
}

double routes_length(const point_list *points)
{
    double length = 0;
    for (uint32_t i = 1; i < points->count; i++) length += vec3_span(points->items[i - 1], points->items[i]);
    return length;
}

static bool is_within(const struct space *space, const struct place *place, const struct destination *to)
{
    return place->island == to->place.island && place->island != NO_ISLAND &&
           strcmp(space->id, to->space) == 0;
}

bool routes_exist(struct world *world, struct space *space, const struct place *from,
                  const struct destination *to)
{
    return is_within(space, from, to) || link_search(world, space, from, to, INFINITY) != NO_HOP;
}

/* Leaves the whole way by those hops, all in one space, in the world's `routes.detour`. */
static void trace(struct world *world, struct space *space, struct place from, uint32_t hop,
                  const struct place *to)
{
    struct route_room *room = &world->routes;
    room->detour.count = 0;
    for (;; hop = room->hops.items[hop].other) {
        const struct entrance *entrance = hop == NO_HOP ? NULL : room->hops.items[hop].entrance;
        ground_path(space_ground(world, space), &from, entrance ? &entrance->place : to, &room->leg);
        LIST_EACH (point, room->leg) LIST_PUSH(room->detour, *point);
        if (!entrance) return;
        from = entrance->exit;
        struct vec3 corner;
        if (links_crossing(world, space, entrance->place.point, from.point, &corner) == CROSSING_BENT)
            LIST_PUSH(room->detour, corner);
    }
}

/* What the way that has been traced costs: its length, less what is passed in an instant. */
static double cost_of_detour(const struct world *world, uint32_t hop)
{
    const struct route_room *room = &world->routes;
    double cost = routes_length(&room->detour);
    for (; hop != NO_HOP; hop = room->hops.items[hop].other) {
        const struct passage *link = room->hops.items[hop].entrance->link;
        cost -= MAX(vec3_span(link->from, link->to) - world_metres(world, LONGEST_CLIMB), 0);
    }
    return cost;
}

/* Returns the first hop of the best way. If that takes no link it returns NO_HOP, and the way is in `points`.
 */
static uint32_t choose(struct world *world, struct space *space, const struct place *from,
                       const struct destination *to, const struct early_path *early, point_list *points,
                       bool *is_complete)
{
    struct ground *ground = space_ground(world, space);
    *is_complete = true;
    if (is_within(space, from, to)) {
        *is_complete = early_paths_take(&world->early_paths, early, ground, from, &to->place, points);
        if (space->passages.count == 0) return NO_HOP;
        double length = routes_length(points);
        uint32_t hop = link_search(world, space, from, to, length);
        if (hop == NO_HOP) return NO_HOP;
        trace(world, space, *from, hop, &to->place);
        return cost_of_detour(world, hop) < length ? hop : NO_HOP;
    }
    uint32_t hop = link_search(world, space, from, to, INFINITY);
    if (hop != NO_HOP) return hop;
    *is_complete = false;
    points->count = 0;
    if (to->place.island != NO_ISLAND && strcmp(space->id, to->space) == 0)
        early_paths_take(&world->early_paths, early, ground, from, &to->place, points);
    if (points->count == 0) LIST_PUSH(*points, from->point);
    return NO_HOP;
}

struct leg_of_route routes_first_leg(struct world *world, struct space *space, const struct place *from,
                                     const struct destination *to, const struct early_path *early,
                                     point_list *points)
{
    struct leg_of_route leg = {0};
    uint32_t hop = choose(world, space, from, to, early, points, &leg.is_complete);
    if (hop == NO_HOP) return leg;
    leg.entrance = world->routes.hops.items[hop].entrance;
    ground_path(space_ground(world, space), from, &leg.entrance->place, points);
    return leg;
}

/* Whether one who stands at `end` is as good as at the point, which may be by a wall or at the height of a
 * head. */
static bool is_close(const struct bake_options *agent, enum axis up, struct vec3 end, struct vec3 point)
{
    struct vec3 offset = vec3_minus(point, end);
    double rise = fabs(offset.along[up]);
    offset.along[up] = 0;
    return rise <= agent->agent_height && vec3_length(offset) <= 2 * agent->agent_radius + agent->cell;
}

bool routes_may_be_direct(const struct space *space, const struct place *from, const struct place *to)
{
    return to->island != NO_ISLAND && (from->island == to->island || space->passages.count == 0);
}

bool routes_locate_ends(struct ground *ground, struct vec3 from, struct vec3 to, struct early_path *path)
{
    return ground_locate(ground, from, INFINITY, &path->from) &&
           ground_locate(ground, to, INFINITY, &path->to);
}

static void query_space(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                        const struct early_path *early, struct route *route)
{
    struct ground *ground = space_ground(world, space);
    struct early_path ends = early ? *early : (struct early_path){0};
    route->is_complete = false;
    if (ends.version != ground_version(ground) && !routes_locate_ends(ground, from, to, &ends)) {
        LIST_PUSH(route->points, from);
        return;
    }
    struct destination end = {space->id, ends.to};
    uint32_t hop = choose(world, space, &ends.from, &end, early, &route->points, &route->is_complete);
    if (hop == NO_HOP) return;
    trace(world, space, ends.from, hop, &ends.to);
    route->points.count = 0;
    LIST_EACH (point, world->routes.detour) LIST_PUSH(route->points, *point);
}

void routes_query(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                  const struct early_path *early, struct route *route)
{
    enum axis up = world->settings.up_axis;
    struct bake_options agent = bake_defaults((struct frame){up, world->settings.units_per_metre});
    route->points.count = 0;
    route->is_complete = true;
    if (space) {
        agent = *ground_agent(space_ground(world, space));
        query_space(world, space, from, to, early, route);
    } else {
        LIST_PUSH(route->points, from);
        LIST_PUSH(route->points, to);
        route->points.items[1].along[up] = from.along[up];
    }
    LIST_EACH (point, route->points) *point = walk_round(world, *point);
    route->length = routes_length(&route->points);
    route->is_complete &= is_close(&agent, up, route->points.items[route->points.count - 1], to);
}
