#include "sim/link_search.h"

#include "base/thread_pool.h"
#include "sim/walk_path.h"

#define HOPS_TO_A_POINT 4 /* that cost about as much as a point of a path does */

/* Dijkstra's search. It goes on from each island only where it first gets there, so it weighs each link at
 * most once. */
struct seeking {
    struct world *world;
    struct route_room *room;
    bool keeps_to_space;
    double bound; /* the cost of the best way so far */
};

/* `open_hops` is a binary heap, with the cheapest first. */

static bool is_cheaper(const struct route_room *room, uint32_t a, uint32_t b)
{
    double difference = room->hops.items[a].cost - room->hops.items[b].cost;
    return difference != 0 ? difference < 0 : a < b;
}

static void open_hop(struct route_room *room, struct hop hop)
{
    uint32_t index = room->hops.count;
    LIST_PUSH(room->hops, hop);
    LIST_PUSH(room->open_hops, index);
    uint32_t *heap = room->open_hops.items;
    uint32_t place = room->open_hops.count - 1;
    for (; place > 0 && is_cheaper(room, index, heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = index;
}

static uint32_t take_cheapest(struct route_room *room)
{
    uint32_t *heap = room->open_hops.items;
    uint32_t count = --room->open_hops.count;
    uint32_t cheapest = heap[0];
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        if (child + 1 < count && is_cheaper(room, heap[child + 1], heap[child])) child++;
        if (is_cheaper(room, heap[count], heap[child])) break;
        heap[place] = heap[child];
    }
    heap[place] = heap[count];
    return cheapest;
}

static void add_hops(struct seeking *seeking, struct space *space, const struct place *from, double cost,
                     uint32_t previous)
{
    uint32_t count;
    struct entrance *first = links_on_island(seeking->world, space, from->island, &count);
    if (!first || first->search == seeking->room->searches) return;
    first->search = seeking->room->searches;

    for (const struct entrance *entrance = first; entrance < first + count; entrance++) {
        const struct passage *link = entrance->link;
        if (*link->space && seeking->keeps_to_space) continue;
        double climb = *link->space ? 0 : vec3_span(link->from, link->to);
        double total = cost + vec3_span(from->point, entrance->place.point) +
                       MIN(climb, world_metres(seeking->world, LONGEST_CLIMB));
        if (total < seeking->bound) open_hop(seeking->room, (struct hop){space, entrance, previous, total});
    }
}

/* Has the hops that lead to the last one point forward, and returns the first. */
static uint32_t reverse(struct route_room *room, uint32_t last)
{
    uint32_t next = NO_HOP;
    while (last != NO_HOP) {
        uint32_t previous = room->hops.items[last].other;
        room->hops.items[last].other = next;
        next = last;
        last = previous;
    }
    return next;
}

uint32_t link_search(struct world *world, struct space *space, const struct place *from,
                     const struct destination *to, double bound)
{
    if (space->passages.count == 0 || to->place.island == NO_ISLAND) return NO_HOP;
    struct route_room *room = &world->routes;
    struct seeking seeking = {world, room, strcmp(space->id, to->space) == 0, bound};
    room->hops.count = room->open_hops.count = 0;
    room->searches++;
    add_hops(&seeking, space, from, 0, NO_HOP);

    uint32_t last = NO_HOP;
    while (room->open_hops.count > 0) {
        thread_pool_yield();
        uint32_t index = take_cheapest(room);
        struct hop hop = room->hops.items[index];
        if (hop.cost >= seeking.bound) break;
        struct destination exit = links_exit(world, hop.space, hop.entrance);
        if (exit.place.island == NO_ISLAND) continue;
        double total = hop.cost + vec3_span(exit.place.point, to->place.point);
        if (exit.place.island == to->place.island && total < seeking.bound &&
            strcmp(exit.space, to->space) == 0) {
            seeking.bound = total;
            last = index;
        }
        struct space *beyond = *hop.entrance->link->space ? space_find(world, exit.space) : hop.space;
        if (beyond) add_hops(&seeking, beyond, &exit.place, hop.cost, index);
    }
    world->agenda.effort.path_points += room->hops.count / HOPS_TO_A_POINT;
    return reverse(room, last);
}
