#include "sim/listing.h"

/* It gathers twice the page, keeps the better half, and from then on passes over whatever comes after that.
 */
struct gathering {
    const struct listing *listing;
    actor_list *page;
    const char *last;
};

static void trim(struct gathering *gathering)
{
    actor_list *page = gathering->page;
    LIST_SORT(*page, actor_compare_ids);
    if (page->count <= gathering->listing->limit) return;
    page->count = gathering->listing->limit;
    gathering->last = page->items[page->count - 1]->id;
}

static void gather(struct tree_spot *spot, void *context)
{
    struct gathering *gathering = context;
    const struct listing *listing = gathering->listing;
    struct actor *actor = space_actor_at(spot);
    if (strcmp(actor->id, listing->after) <= 0) return;
    if (gathering->last && strcmp(actor->id, gathering->last) > 0) return;
    if (!texts_admit(listing->spaces, actor->space->id) || !listing->wanted(actor, listing->context)) return;
    LIST_PUSH(*gathering->page, actor);
    if (gathering->page->count >= 2 * listing->limit) trim(gathering);
}

const actor_list *listing_page(struct world *world, const struct listing *listing)
{
    struct gathering gathering = {listing, &world->found, NULL};
    world->found.count = 0;
    if (listing->box) {
        MAP_EACH (struct space, space, world->spaces)
            if (texts_admit(listing->spaces, space->id))
                point_tree_visit_box(&space->index, listing->box, gather, &gathering);
    } else {
        ACTORS_EACH (actor, world->slots) gather(&actor->spot, &gathering);
    }
    trim(&gathering);
    return &world->found;
}
