#include "sim/region.h"

#include "base/point_tree_box.h"

struct gathering {
    actor_list *page;
    const char *after;
    const char *last; /* once a page is full, the id past which nothing can get into it */
    uint32_t limit;
    bool (*wanted)(const struct actor *actor, const void *context);
    const void *context;
};

static void trim(struct gathering *gathering)
{
    actor_list *page = gathering->page;
    LIST_SORT(*page, actor_compare_ids);
    if (page->count <= gathering->limit) return;
    page->count = gathering->limit;
    gathering->last = page->items[page->count - 1]->id;
}

static void gather(struct tree_spot *spot, void *context)
{
    struct gathering *gathering = context;
    struct actor *actor = space_actor_at(spot);
    if (strcmp(actor->id, gathering->after) <= 0) return;
    if (gathering->last && strcmp(actor->id, gathering->last) > 0) return;
    if (!gathering->wanted(actor, gathering->context)) return;
    LIST_PUSH(*gathering->page, actor);
    if (gathering->page->count >= 2 * gathering->limit) trim(gathering);
}

const actor_list *region_page(struct world *world, const struct region *region, const char *after,
                              uint32_t limit, bool (*wanted)(const struct actor *actor, const void *context),
                              const void *context)
{
    struct gathering gathering = {&world->found, after, NULL, limit, wanted, context};
    world->found.count = 0;
    MAP_EACH (struct space, space, world->spaces)
        if (texts_admit(region->spaces, space->id))
            point_tree_visit_box(&space->index, &region->box, gather, &gathering);
    trim(&gathering);
    return &world->found;
}
