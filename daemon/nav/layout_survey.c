#include "nav/layout_survey.h"

#include "base/thread_pool.h"
#include "nav/layout.h"

/* One of the navmesh's polygons. */
struct plot {
    uint32_t doors; /* that reach it, so far */
    uint32_t first; /* of its pieces, if there are any such doors */
    uint32_t pieces;
};

struct surveying {
    const struct navmesh *navmesh;
    const struct door_area *areas;
    uint32_t count;
    struct plot *plots;
    polygon_list pieces;
    uint64_t cuts_left;
    struct layout_survey survey;
};

static uint64_t measure_reach(const struct navmesh *navmesh, const struct door_area *areas, uint32_t count)
{
    uint64_t reach = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t cursor = 0, polygon;
             extent_tree_next(&navmesh->tree, &areas[i].extent, &cursor, &polygon); thread_pool_yield())
            if (++reach > MAX_DOOR_REACH) return reach;
    return reach;
}

/* The copy has no neighbours, so all the pieces that come of cutting it are its own. */
static void open_plot(struct surveying *surveying, uint32_t index)
{
    struct polygon copy = surveying->navmesh->polygons.items[index];
    for (size_t edge = 0; edge < COUNT_OF(copy.neighbours); edge++) copy.neighbours[edge] = NO_POLYGON;
    surveying->plots[index] = (struct plot){.first = surveying->pieces.count, .pieces = 1};
    LIST_PUSH(surveying->pieces, copy);
}

static void cut_plot(struct surveying *surveying, struct plot *plot, const struct door_area *area)
{
    polygon_list *pieces = &surveying->pieces;
    uint32_t before = pieces->count;
    for (uint32_t piece = plot->first; piece != NO_POLYGON && surveying->cuts_left > 0;
         piece = pieces->items[piece].next_piece) {
        thread_pool_yield();
        if (!door_area_meets(area, surveying->navmesh, &pieces->items[piece])) continue;
        for (int side = 0; side < DOOR_SIDES; side++) polygons_cut(pieces, piece, area->sides[side]);
        surveying->cuts_left--;
    }
    uint32_t added = pieces->count - before;
    plot->doors++;
    surveying->survey.crowding += plot->pieces + (uint64_t)plot->doors * added;
    plot->pieces += added;
}

static void cut_plots(void *context)
{
    struct surveying *surveying = context;
    const struct navmesh *navmesh = surveying->navmesh;
    surveying->plots = memory_allocate(navmesh->polygons.count * sizeof *surveying->plots);
    for (uint32_t i = 0; i < surveying->count; i++) {
        const struct door_area *area = &surveying->areas[i];
        for (uint32_t cursor = 0, index; extent_tree_next(&navmesh->tree, &area->extent, &cursor, &index);) {
            if (surveying->plots[index].doors == 0) open_plot(surveying, index);
            cut_plot(surveying, &surveying->plots[index], area);
            if (surveying->survey.crowding > MAX_DOOR_CROWDING) return;
        }
    }
}

struct layout_survey layout_survey(const struct navmesh *navmesh, const struct door_area *areas,
                                   uint32_t count)
{
    struct surveying surveying = {navmesh, areas, count, .cuts_left = layout_cuts_allowed(navmesh, count),
                                  .survey.reach = measure_reach(navmesh, areas, count)};
    if (surveying.survey.reach > MAX_DOOR_REACH) return surveying.survey;
    bool is_done = memory_attempt(cut_plots, &surveying);
    surveying.survey.pieces = surveying.pieces.count;
    free(surveying.plots);
    LIST_FREE(surveying.pieces);
    if (!is_done) memory_exhausted();
    return surveying.survey;
}
