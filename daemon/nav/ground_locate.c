#include "base/thread_pool.h"
#include "nav/ground.h"
#include "nav/ground_parts.h"

#define ANY_ISLAND UINT32_MAX

struct finding {
    uint32_t polygon; /* or NO_POLYGON */
    struct spot spot;
    bool is_over;  /* the point is straight over or under it */
    double square; /* of how far it counts as being, in cells */
    double area;   /* of its region, as if there were no doors */
};

struct locating {
    struct extent_search search;
    const struct ground *ground;
    double square_reach; /* of the true distance */
    uint32_t island;
    double more_area_than;
    bool takes_shut;
    struct finding found;
};

static void consider(struct locating *locating, uint32_t index, double area)
{
    const struct ground *ground = locating->ground;
    struct extent_search *search = &locating->search;
    if (!locating->takes_shut && !layout_is_open(ground->layout, index)) return;
    if (locating->island != ANY_ISLAND && ground_island(ground, index) != locating->island) return;
    const struct polygon *polygon = ground_polygon(ground, index);
    struct spot spot = search->spot;
    bool is_over = polygon_clamp(polygon, &spot);
    double beside = spot_square_span(spot, search->spot);
    double depth = search->height - navmesh_height(ground->layout->navmesh, polygon, spot);
    double up = extent_search_weigh(search, depth);
    double apart = MAX(fabs(depth) - search->slack, 0);
    if (beside + up * up >= search->square_limit || beside + apart * apart > locating->square_reach) return;
    search->square_limit = beside + up * up;
    locating->found = (struct finding){index, spot, is_over, search->square_limit, area};
}

static void consider_pieces(struct extent_search *search, uint32_t item)
{
    struct locating *locating = CONTAINER_OF(search, struct locating, search);
    const struct navmesh *navmesh = locating->ground->layout->navmesh;
    double area = navmesh->region_areas.items[navmesh->polygons.items[item].region];
    __builtin_prefetch(&navmesh->reliefs.items[navmesh->polygons.items[item].relief]);
    if (area <= locating->more_area_than) return;
    for (uint32_t index = item; index != NO_POLYGON;
         index = ground_polygon(locating->ground, index)->next_piece)
        consider(locating, index, area);
}

/* `reach` is in cells. */
static struct locating locating_near(const struct ground *ground, struct vec3 point, double reach)
{
    /* Neither a relief nor a stretch is exact, and a point on a path must be found where it is. */
    double slack =
        MAX(MIN(ground->agent.agent_climb, ground->agent.agent_height / 3) / ground->agent.cell, 1);
    return (struct locating){
        .search = {grid_spot(ground_grid(ground), point), ground_height(ground, point), slack,
                   extent_everywhere(), OVERHEAD_WEIGHT * OVERHEAD_WEIGHT * reach * reach + 1,
                   consider_pieces},
        .ground = ground,
        .square_reach = reach * reach,
        .island = ANY_ISLAND,
        .more_area_than = -1,
        .found = {.polygon = NO_POLYGON},
    };
}

static struct finding find(struct locating *locating)
{
    thread_pool_yield();
    extent_tree_search(&locating->ground->layout->navmesh->tree, &locating->search);
    return locating->found;
}

static struct place place_of(const struct ground *ground, const struct finding *found, struct vec3 point)
{
    if (found->is_over)
        point.along[ground->up] = ground_point(ground, found->polygon, found->spot, point).along[ground->up];
    else
        point = ground_point(ground, found->polygon,
                             polygon_inset(ground_polygon(ground, found->polygon), found->spot), point);
    return (struct place){point, found->polygon, ground_island(ground, found->polygon)};
}

/* Since triangles may wind either way, a solid block has ground inside it just as a sealed room does. A point
 * that is by a wall, or less than most of a radius into it, belongs to the side that has more ground. */
static struct finding leave_solid(const struct ground *ground, struct vec3 point, double reach,
                                  struct finding near)
{
    const struct navmesh *navmesh = ground->layout->navmesh;
    double radius = ground->agent.agent_radius / ground->agent.cell;
    struct locating locating = locating_near(ground, point, reach);
    locating.more_area_than = near.area;
    locating.search.square_limit = near.square + 4 * (radius + 2) * (radius + 2);
    struct finding wide = find(&locating);
    if (wide.polygon == NO_POLYGON) return near;

    struct spot spot = locating.search.spot;
    double depth = 0.7 * radius;
    spot = spot_between(spot, wide.spot, depth / MAX(sqrt(spot_square_span(spot, wide.spot)), depth));
    double waist = navmesh_height(navmesh, ground_polygon(ground, wide.polygon), wide.spot) +
                   ground->agent.agent_height / ground->agent.cell / 2;
    struct vec3 out = grid_point(&navmesh->grid, spot, waist);
    const struct ray_tree *rays = ground->level->rays;
    bool is_out = ray_tree_blocks(rays, out, grid_point(&navmesh->grid, near.spot, waist)) &&
                  !ray_tree_blocks(rays, out, grid_point(&navmesh->grid, wide.spot, waist));
    double rise = navmesh_height(navmesh, ground_polygon(ground, near.polygon), near.spot) - waist;
    return is_out && rise < 0 ? wide : near;
}

bool ground_locate(struct ground *ground, struct vec3 point, double within, struct place *place)
{
    if (!ground->layout) {
        *place = (struct place){.point = point};
        return true;
    }
    ground_prepare(ground);
    double reach = within / ground->agent.cell;
    struct locating locating = locating_near(ground, point, reach);
    struct finding found = find(&locating);
    if (found.polygon == NO_POLYGON) return false;
    if (!found.is_over && ground->level && found.area < ground->layout->navmesh->largest_area)
        found = leave_solid(ground, point, reach, found);
    struct place nearest = place_of(ground, &found, point);
    if (vec3_span(nearest.point, point) > within + 2 * POLYGON_HAIR * ground->agent.cell) return false;
    *place = nearest;
    return true;
}

static struct finding find_nearest(const struct ground *ground, struct vec3 point)
{
    struct locating locating = locating_near(ground, point, INFINITY);
    return find(&locating);
}

bool ground_stops_push(struct ground *ground, struct vec3 from, struct vec3 to, struct place *place)
{
    if (!ground->level) return false;
    ground_prepare(ground);
    struct finding before = find_nearest(ground, from);
    struct finding after = find_nearest(ground, to);
    if (after.polygon == NO_POLYGON || after.area >= before.area) return false;

    struct place start = place_of(ground, &before, from);
    struct vec3 end = place_of(ground, &after, to).point;
    struct vec3 waist = start.point;
    waist.along[ground->up] += ground->agent.agent_height / 2;
    if (end.along[ground->up] > waist.along[ground->up]) return false; /* it is thrown on top */
    end.along[ground->up] = waist.along[ground->up];
    if (!ray_tree_blocks(ground->level->rays, waist, end)) return false;
    ground_go_straight(ground, &start, to, place);
    return true;
}

static struct extent island_extent(const struct ground *ground, uint32_t island)
{
    const struct layout *layout = ground->layout;
    if (island >= layout->junctions.count)
        return layout->regions.items[island - layout->junctions.count].extent;
    struct extent extent = extent_empty();
    for (uint32_t i = island; i < layout->junctions.count; i++)
        if (ground->islands[i] == island) extent_enclose(&extent, &layout->junctions.items[i].extent);
    return extent;
}

struct place ground_nearest_on_island(const struct ground *ground, const struct place *from,
                                      struct vec3 point)
{
    struct locating locating = locating_near(ground, point, INFINITY);
    locating.island = ground_island(ground, (uint32_t)from->polygon);
    locating.search.area = island_extent(ground, locating.island);
    struct finding found = find(&locating);
    return found.polygon == NO_POLYGON ? *from : place_of(ground, &found, point);
}

/* On the very edge between shut ground and open does not count. */
static bool is_on_shut_ground(const struct ground *ground, struct vec3 point)
{
    struct locating any = locating_near(ground, point, ground->agent.agent_height / ground->agent.cell);
    struct locating open = any;
    any.takes_shut = true;
    struct finding found = find(&any);
    if (found.polygon == NO_POLYGON || layout_is_open(ground->layout, found.polygon)) return false;
    open.search.square_limit = found.square + POLYGON_HAIR * POLYGON_HAIR;
    return find(&open).polygon == NO_POLYGON;
}

/* Whether a door concerns a floor is for the polygons to say, so that no path found now counts as barred. */
static bool door_bars(const struct ground *ground, const struct door_area *area, struct vec3 from,
                      struct vec3 to)
{
    enum { MAX_GAPS = 64 };
    double enter = 0;
    double leave = 0;
    const struct grid *grid = ground_grid(ground);
    if (!door_area_clip(area, grid_spot(grid, from), grid_spot(grid, to), &enter, &leave)) return false;
    int gaps = (int)MIN((leave - enter) * vec3_span(from, to) / ground->agent.agent_radius + 2, MAX_GAPS);
    for (int probe = 0; probe <= gaps; probe++) {
        double share = enter + (leave - enter) * probe / gaps;
        struct vec3 point;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            point.along[axis] = from.along[axis] + (to.along[axis] - from.along[axis]) * share;
        if (is_on_shut_ground(ground, point)) return true;
    }
    return false;
}

bool ground_is_barred(const struct ground *ground, struct vec3 from, struct vec3 to)
{
    if (ground->door_count == 0) return false;
    ground_show(ground);
    const struct layout *layout = ground->layout;
    /* The door may shut a whole polygon for the sake of its other end. */
    double slack = ground->agent.agent_height / ground->agent.cell;
    struct extent area = extent_empty();
    extent_enclose_spot(&area, grid_spot(ground_grid(ground), from), ground_height(ground, from) - slack,
                        ground_height(ground, from) + slack);
    extent_enclose_spot(&area, grid_spot(ground_grid(ground), to), ground_height(ground, to) - slack,
                        ground_height(ground, to) + slack);
    for (uint32_t cursor = 0, door = 0; extent_tree_next(&layout->door_tree, &area, &cursor, &door);)
        if (ground->is_shut[door] && door_bars(ground, &layout->doors.items[door].area, from, to))
            return true;
    return false;
}
