#include "sim/spaces.h"

static const char *id_at(const struct tree_spot *spot)
{
    return space_actor_at((struct tree_spot *)spot)->id;
}

struct space *space_obtain(struct world *world, const char *id)
{
    struct space *space = space_find(world, id);
    if (space) return space;
    space = map_obtain(&world->spaces, id, sizeof *space);
    space->index = (struct point_tree){.name_of = id_at, .leaf_size = world->leaf_size};
    return space;
}

void space_set_boxes(struct world *world, struct space *space, const struct box *boxes, uint32_t count)
{
    world->box_count += (uint64_t)count - space->boxes.count;
    box_tree_set(&space->boxes, boxes, count);
}

void space_enter(struct actor *actor)
{
    actor->space->population++;
    point_tree_insert(&actor->space->index, &actor->spot, space_tags_of(actor));
}

void space_leave(struct world *world, struct space *space, struct actor *actor)
{
    point_tree_remove(&space->index, &actor->spot);
    space->population--;
    world_retire_space(world, space);
}
