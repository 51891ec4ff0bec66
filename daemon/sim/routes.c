#include "sim/routes.h"

#include "sim/terrain.h"
#include "sim/walk_path.h"

#define NO_ISLAND UINT32_MAX
#define NO_HOP UINT32_MAX

static bool locate_end(struct ground *ground, struct vec3 point, struct place *place)
{
    return ground_locate(ground, point, 2 * ground_agent(ground)->agent_height, place);
}

static struct destination find_destination(struct world *world, const char *id, struct vec3 point,
                                           bool is_exit)
{
    struct destination destination = {id, .place.point = point};
    struct space *space = space_find(world, id);
    if (!space) return destination;
    struct ground *ground = space_ground(world, space);
    if (!(is_exit ? locate_end(ground, point, &destination.place)
                  : ground_locate(ground, point, INFINITY, &destination.place)))
        destination.place = (struct place){point, .island = NO_ISLAND};
    return destination;
}

struct destination routes_destination(struct world *world, const char *space, struct vec3 point)
{
    return find_destination(world, space, point, false);
}

struct destination routes_exit(struct world *world, const struct space *space, const struct passage *link)
{
    return find_destination(world, *link->space ? link->space : space->id, link->to, true);
}

double routes_length(const point_list *points)
{
    double length = 0;
    for (uint32_t i = 1; i < points->count; i++) length += vec3_span(points->items[i - 1], points->items[i]);
    return length;
}

/* One for each of the space's links. */
static const struct place *entrances_of(struct world *world, struct space *space)
{
    for (uint32_t i = space->entrances.count; i < space->passages.count; i++) {
        struct place place;
        if (!locate_end(space_ground(world, space), space->passages.items[i].from, &place))
            place = (struct place){.island = NO_ISLAND};
        LIST_PUSH(space->entrances, place);
    }
    return space->entrances.items;
}

static bool is_within(const struct space *space, const struct place *place, const struct destination *to)
{
    return place->island == to->place.island && place->island != NO_ISLAND &&
           strcmp(space->id, to->space) == 0;
}

/* Dijkstra's search over links, by straight lines between them. It goes on from each island only where it
 * first gets there, so it weighs each link at most once. */
struct link_search {
    struct world *world;
    const struct destination *to;
    bool keeps_to_space;
    double bound; /* the cost of the best way so far */
};

static void add_hops(struct link_search *search, struct space *space, const struct place *from, double cost,
                     uint32_t previous)
{
    struct route_room *room = &search->world->routes;
    LIST_EACH (seen, room->islands)
        if (seen->space == space && seen->island == from->island) return;
    LIST_PUSH(room->islands, (struct island_of_space){space, from->island});

    const struct place *entrances = entrances_of(search->world, space);
    for (uint32_t i = 0; i < space->passages.count; i++) {
        const struct passage *link = &space->passages.items[i];
        if (entrances[i].island != from->island) continue;
        bool leaves = *link->space && strcmp(link->space, space->id) != 0;
        double climb = leaves ? 0 : vec3_span(link->from, link->to);
        double total = cost + vec3_span(from->point, entrances[i].point) +
                       MIN(climb, world_metres(search->world, LONGEST_CLIMB));
        if (total < search->bound && !(leaves && search->keeps_to_space))
            LIST_PUSH(room->hops, (struct hop){space, i, previous, .cost = total});
    }
}

static uint32_t cheapest_hop(const struct link_search *search)
{
    const struct route_room *room = &search->world->routes;
    uint32_t best = NO_HOP;
    double least = search->bound;
    for (uint32_t i = 0; i < room->hops.count; i++) {
        if (room->hops.items[i].is_done || room->hops.items[i].cost >= least) continue;
        least = room->hops.items[i].cost;
        best = i;
    }
    return best;
}

/* Returns the first hop of a way by links that may be shorter than `bound`, or NO_HOP. Each hop's `other` is
 * then the next. */
static uint32_t find_hops(struct world *world, struct space *space, const struct place *from,
                          const struct destination *to, double bound)
{
    if (space->passages.count == 0 || to->place.island == NO_ISLAND) return NO_HOP;
    struct route_room *room = &world->routes;
    struct link_search search = {world, to, strcmp(space->id, to->space) == 0, bound};
    room->hops.count = room->islands.count = 0;
    add_hops(&search, space, from, 0, NO_HOP);

    uint32_t last = NO_HOP;
    for (uint32_t i; (i = cheapest_hop(&search)) != NO_HOP;) {
        room->hops.items[i].is_done = true;
        struct hop hop = room->hops.items[i];
        struct destination exit = routes_exit(world, hop.space, &hop.space->passages.items[hop.link]);
        if (exit.place.island == NO_ISLAND) continue;
        double total = hop.cost + vec3_span(exit.place.point, to->place.point);
        if (exit.place.island == to->place.island && total < search.bound &&
            strcmp(exit.space, to->space) == 0) {
            search.bound = total;
            last = i;
        }
        struct space *beyond = space_find(world, exit.space);
        if (beyond) add_hops(&search, beyond, &exit.place, hop.cost, i);
    }

    uint32_t next = NO_HOP;
    while (last != NO_HOP) {
        uint32_t previous = room->hops.items[last].other;
        room->hops.items[last].other = next;
        next = last;
        last = previous;
    }
    return next;
}

bool routes_exist(struct world *world, struct space *space, const struct place *from,
                  const struct destination *to)
{
    return is_within(space, from, to) || find_hops(world, space, from, to, INFINITY) != NO_HOP;
}

/* Leaves the whole way by those hops, all in one space, in the world's `routes.detour`. */
static void trace(struct world *world, struct space *space, struct place from, uint32_t hop,
                  const struct place *to)
{
    struct route_room *room = &world->routes;
    room->detour.count = 0;
    for (;; hop = room->hops.items[hop].other) {
        uint32_t link = hop == NO_HOP ? 0 : room->hops.items[hop].link;
        ground_path(space_ground(world, space), &from, hop == NO_HOP ? to : &space->entrances.items[link],
                    &room->leg);
        LIST_EACH (point, room->leg) LIST_PUSH(room->detour, *point);
        if (hop == NO_HOP) return;
        from = routes_exit(world, space, &space->passages.items[link]).place;
    }
}

/* What the way that has been traced costs: its length, less what is passed in an instant. */
static double cost_of_detour(const struct world *world, const struct space *space, uint32_t hop)
{
    const struct route_room *room = &world->routes;
    double cost = routes_length(&room->detour);
    for (; hop != NO_HOP; hop = room->hops.items[hop].other) {
        const struct passage *link = &space->passages.items[room->hops.items[hop].link];
        cost -= MAX(vec3_span(link->from, link->to) - world_metres(world, LONGEST_CLIMB), 0);
    }
    return cost;
}

/* Returns the first hop of the best way. If that takes no link it returns NO_HOP, and the way is in `points`.
 */
static uint32_t choose(struct world *world, struct space *space, const struct place *from,
                       const struct destination *to, point_list *points, bool *is_complete)
{
    struct ground *ground = space_ground(world, space);
    *is_complete = true;
    if (is_within(space, from, to)) {
        *is_complete = ground_path(ground, from, &to->place, points);
        if (space->passages.count == 0) return NO_HOP;
        double length = routes_length(points);
        uint32_t hop = find_hops(world, space, from, to, length);
        if (hop == NO_HOP) return NO_HOP;
        trace(world, space, *from, hop, &to->place);
        return cost_of_detour(world, space, hop) < length ? hop : NO_HOP;
    }
    uint32_t hop = find_hops(world, space, from, to, INFINITY);
    if (hop != NO_HOP) return hop;
    *is_complete = false;
    points->count = 0;
    if (to->place.island != NO_ISLAND && strcmp(space->id, to->space) == 0)
        ground_path(ground, from, &to->place, points);
    if (points->count == 0) LIST_PUSH(*points, from->point);
    return NO_HOP;
}

struct leg_of_route routes_first_leg(struct world *world, struct space *space, const struct place *from,
                                     const struct destination *to, point_list *points)
{
    struct leg_of_route leg = {0};
    uint32_t hop = choose(world, space, from, to, points, &leg.is_complete);
    if (hop == NO_HOP) return leg;
    uint32_t link = world->routes.hops.items[hop].link;
    leg.link = &space->passages.items[link];
    ground_path(space_ground(world, space), from, &space->entrances.items[link], points);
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

static void query_space(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                        struct route *route)
{
    struct ground *ground = space_ground(world, space);
    struct destination end = {space->id, .place.point = to};
    struct place start;
    route->is_complete = false;
    if (!ground_locate(ground, from, INFINITY, &start) || !ground_locate(ground, to, INFINITY, &end.place)) {
        LIST_PUSH(route->points, from);
        return;
    }
    uint32_t hop = choose(world, space, &start, &end, &route->points, &route->is_complete);
    if (hop == NO_HOP) return;
    trace(world, space, start, hop, &end.place);
    route->points.count = 0;
    LIST_EACH (point, world->routes.detour) LIST_PUSH(route->points, *point);
}

void routes_query(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                  struct route *route)
{
    enum axis up = world->settings.up_axis;
    struct bake_options agent = bake_defaults((struct frame){up, world->settings.units_per_metre});
    route->points.count = 0;
    route->is_complete = true;
    if (space) {
        agent = *ground_agent(space_ground(world, space));
        query_space(world, space, from, to, route);
    } else {
        LIST_PUSH(route->points, from);
        LIST_PUSH(route->points, to);
        route->points.items[1].along[up] = from.along[up];
    }
    LIST_EACH (point, route->points) *point = walk_round(world, *point);
    route->length = routes_length(&route->points);
    route->is_complete &= is_close(&agent, up, route->points.items[route->points.count - 1], to);
}
