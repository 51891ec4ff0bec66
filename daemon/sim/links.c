#include "sim/links.h"

#include "sim/terrain.h"
#include "sim/walk_path.h"

#define LEAN 0.1 /* the share of the way across that a ladder covers, so that a climber faces it */

static struct place locate_end(struct world *world, struct space *space, struct vec3 point)
{
    struct ground *ground = space_ground(world, space);
    struct place place;
    if (ground_is_barred(ground, point, point) ||
        !ground_locate(ground, point, 2 * ground_agent(ground)->agent_height, &place))
        return (struct place){point, .island = NO_ISLAND};
    return place;
}

enum crossing_kind links_crossing(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                                  struct vec3 *corner)
{
    if (vec3_span(from, to) > world_metres(world, LONGEST_CLIMB)) return CROSSING_INSTANT;
    enum axis up = world->settings.up_axis;
    *corner = from.along[up] < to.along[up] ? vec3_between(from, to, LEAN) : vec3_between(to, from, LEAN);
    corner->along[up] = MAX(from.along[up], to.along[up]);

    struct vec3 waists[] = {from, *corner, to};
    for (size_t i = 0; i < COUNT_OF(waists); i++)
        waists[i].along[up] += ground_agent(space_ground(world, space))->agent_height / 2;
    static const int lines[][2] = {{0, 2}, {0, 1}, {1, 2}};
    bool is_clear[COUNT_OF(lines)];
    bool meets_door = false;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct vec3 start = waists[lines[i][0]];
        struct vec3 end = waists[lines[i][1]];
        bool is_shut = box_tree_touches(&space->door_boxes, start, end);
        meets_door |= is_shut;
        is_clear[i] = !is_shut && !(space->level && ray_tree_blocks(space->level->level->rays, start, end));
    }
    if (is_clear[0]) return CROSSING_STRAIGHT;
    if (is_clear[1] && is_clear[2]) return CROSSING_BENT;
    return meets_door ? CROSSING_SHUT : CROSSING_INSTANT;
}

static struct entrance entrance_of(struct world *world, struct space *space, const struct passage *link)
{
    struct entrance entrance = {link, .place = locate_end(world, space, link->from)};
    if (*link->space) return entrance;
    entrance.exit = locate_end(world, space, link->to);
    struct vec3 corner;
    if (links_crossing(world, space, entrance.place.point, entrance.exit.point, &corner) == CROSSING_SHUT)
        entrance.place.island = NO_ISLAND;
    return entrance;
}

static int compare_entrances(const void *first, const void *second)
{
    const struct entrance *a = first;
    const struct entrance *b = second;
    return a->place.island != b->place.island ? COMPARE(a->place.island, b->place.island)
                                              : COMPARE(a->link, b->link);
}

/* Nothing is allocated once the first is listed, so running out of memory leaves none. */
static void find_entrances(struct world *world, struct space *space)
{
    space_ground(world, space);
    LIST_RESERVE(space->entrances, space->passages.count);
    LIST_EACH (link, space->passages) LIST_PUSH(space->entrances, entrance_of(world, space, link));
    LIST_SORT(space->entrances, compare_entrances);
    world->agenda.effort.path_points += space->entrances.count;
}

/* How many entrances are on islands before that one. */
static uint32_t count_before(const struct space *space, uint64_t island)
{
    uint32_t low = 0;
    for (uint32_t high = space->entrances.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (space->entrances.items[middle].place.island < island)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct entrance *links_on_island(struct world *world, struct space *space, uint32_t island, uint32_t *count)
{
    if (space->entrances.count < space->passages.count) find_entrances(world, space);
    uint32_t first = count_before(space, island);
    *count = count_before(space, (uint64_t)island + 1) - first;
    return *count > 0 ? &space->entrances.items[first] : NULL;
}

struct destination links_exit(struct world *world, const struct space *space, const struct entrance *entrance)
{
    const struct passage *link = entrance->link;
    if (!*link->space) return (struct destination){space->id, entrance->exit};
    struct space *beyond = space_find(world, link->space);
    return (struct destination){link->space, beyond ? locate_end(world, beyond, link->to)
                                                    : (struct place){.point = link->to}};
}
