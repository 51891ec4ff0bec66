#include "sim/space.h"

#include "base/memory.h"
#include "sim/footprint.h"

uint32_t space_faction_tag(const char *faction)
{
    return 1U << (TAG_FIRST_FACTION_BIT + hash_text(faction) % (32 - TAG_FIRST_FACTION_BIT));
}

static uint32_t tags_of(const struct actor *actor)
{
    uint32_t tags = TAG_ANYONE | (actor->guard ? TAG_GUARD : 0);
    if (!actor_in_play(actor)) return tags;

    if (actor_in_combat(actor) || actor->attackers.count > 0)
        tags |= TAG_FIGHTER & space_banner_tags(actor->side);
    if (actor_is_player(actor)) return tags | TAG_PLAYER;
    tags |= TAG_NPC;
    if (actor->side->is_tagged_with_player) tags |= TAG_COMPANION & space_banner_tags(actor->side);
    if (actor->werewolf) tags |= TAG_WEREWOLF;
    if (*actor->faction) tags |= space_faction_tag(actor->faction);
    return tags;
}

static const char *id_at(const struct tree_spot *spot)
{
    return space_actor_at((struct tree_spot *)spot)->id;
}

struct space *space_find(const struct world *world, const char *id)
{
    return map_find(&world->spaces, id);
}

struct space *space_obtain(struct world *world, const char *id)
{
    struct space *space = space_find(world, id);
    if (space) return space;
    map_reserve(&world->spaces);
    size_t size = strlen(id) + 1;
    space = memory_allocate(sizeof *space + size);
    space->id = memcpy(space->id_bytes, id, size);
    space->index = (struct point_tree){.name_of = id_at, .leaf_size = world->leaf_size};
    map_insert(&world->spaces, space);
    return space;
}

void space_destroy(struct space *space)
{
    if (!space) return;
    point_tree_free(&space->index);
    box_tree_free(&space->boxes);
    free(space);
}

void space_set_boxes(struct world *world, struct space *space, const struct box *boxes, uint32_t count)
{
    world->counted_bytes += footprint_of_boxes(count) - footprint_of_boxes(space->boxes.count);
    box_tree_set(&space->boxes, boxes, count);
}

void space_retire_if_unused(struct world *world, struct space *space)
{
    if (space->declared || space->population > 0 || space->unsaved) return;
    map_remove(&world->spaces, space);
    space_destroy(space);
}

void space_enter(struct world *world, struct actor *actor)
{
    actor->filing.space = space_obtain(world, actor->space);
    actor->filing.space->population++;
    point_tree_insert(&actor->filing.space->index, &actor->filing.spot, &actor->position, tags_of(actor));
}

void space_leave(struct world *world, struct actor *actor)
{
    struct space *space = actor->filing.space;
    point_tree_remove(&space->index, &actor->filing.spot);
    actor->filing.space = NULL;
    space->population--;
    space_retire_if_unused(world, space);
}

void space_track(struct actor *actor)
{
    point_tree_move(&actor->filing.space->index, &actor->filing.spot);
}

void space_retag(struct actor *actor)
{
    if (actor->filing.space) point_tree_retag(&actor->filing.spot, tags_of(actor));
}

static void collect_one(struct tree_search *search, struct tree_spot *spot)
{
    actor_list *found = search->context;
    actor_prefetch_outside(space_actor_at(spot));
    LIST_PUSH(*found, space_actor_at(spot));
}

void space_collect(const struct space *space, struct tree_search *search, actor_list *found)
{
    search->visit = collect_one;
    search->context = found;
    point_tree_search(&space->index, search);
}

void space_collect_all(const struct space *space, uint32_t tags, actor_list *found)
{
    space_collect(space, &(struct tree_search){.radius = INFINITY, .tags = tags}, found);
}
