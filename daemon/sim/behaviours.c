#include "sim/behaviours.h"

#include "sim/fields.h"
#include "sim/templates.h"

static void note_unsaved(struct world *world, struct behaviour *behaviour)
{
    if (behaviour->is_unsaved || world->is_loading) return;
    LIST_PUSH(world->unsaved.behaviours, names_hold(&world->values.names, behaviour->id));
    behaviour->is_unsaved = true;
}

void behaviour_write(struct world *world, const struct behaviour_entry *entry)
{
    struct behaviour *behaviour = behaviour_find(world, entry->id);
    if (!behaviour) {
        behaviour = map_obtain(&world->behaviours, entry->id, sizeof *behaviour);
        FIELDS_EACH (field, behaviour_fields) field_put(field, behaviour, &field->initial);
        note_unsaved(world, behaviour);
    }
    if (mask_any(patch_apply(&entry->fields, &behaviour_fields, behaviour, &world->values)))
        note_unsaved(world, behaviour);
    behaviour_derive(behaviour);
}

bool behaviours_exist(const struct world *world, const struct item_list *names)
{
    ITEMS_EACH (struct behaviour_name, name, names)
        if (!behaviour_find(world, name->id)) return false;
    return true;
}

/* Room for what is left of a list. */
struct remaining {
    struct item_list list;
    struct behaviour_name names[MAX_OWN_BEHAVIOURS];
};

static union value remaining_of(struct remaining *room, const struct world *world,
                                const struct item_list *names)
{
    room->list = (struct item_list){.items = room->names};
    ITEMS_EACH (struct behaviour_name, name, names)
        if (behaviour_find(world, name->id)) room->names[room->list.count++] = *name;
    return (union value){.list = &room->list};
}

static void strike_from_template(struct world *world, struct actor_template *base)
{
    if (behaviours_exist(world, base->cells[ACTOR_BEHAVIOURS].list)) return;
    struct remaining room;
    union value left = remaining_of(&room, world, base->cells[ACTOR_BEHAVIOURS].list);
    templates_write(world, &(struct actor_entry){base->id, .fields = {mask_of(ACTOR_BEHAVIOURS), &left}}, 1);
    base->changed = (struct field_mask){{0}};
    LIST_EACH (actor, base->actors) world_note_fields(world, *actor, mask_of(ACTOR_BEHAVIOURS));
}

static void strike_from_actor(struct world *world, struct actor *actor)
{
    const struct item_list *names = actor_list_of(actor, ACTOR_BEHAVIOURS);
    if (actor_has_memory(actor, MEMORY_CUSTOM) && !behaviour_find(world, actor_behaviour(actor)))
        agenda_prompt(&world->agenda, actor);
    if (behaviours_exist(world, names)) return;
    struct remaining room;
    actor_put(world, actor, ACTOR_BEHAVIOURS, remaining_of(&room, world, names));
    world_note_fields(world, actor, mask_of(ACTOR_BEHAVIOURS));
}

void behaviours_remove(struct world *world, struct texts ids)
{
    uint32_t before = world->behaviours.count;
    for (uint32_t i = 0; i < ids.count; i++) {
        struct behaviour *behaviour = behaviour_find(world, ids.items[i]);
        if (!behaviour) continue;
        note_unsaved(world, behaviour);
        world_release_behaviour(world, behaviour);
        map_discard(&world->behaviours, behaviour);
    }
    if (world->behaviours.count == before) return;

    /* Templates first, so that what an actor still lacks is in a list of its own. */
    MAP_EACH (struct actor_template, base, world->templates) strike_from_template(world, base);
    ACTORS_EACH (actor, world->slots)
        if (!actor->is_removed) strike_from_actor(world, actor);
}

struct behaviour_entry behaviour_to_entry(const struct behaviour *behaviour, struct arena *arena)
{
    return (struct behaviour_entry){
        arena_text(arena, behaviour->id),
        patch_from(&behaviour_fields, mask_below(BEHAVIOUR_FIELD_COUNT), NULL, behaviour, arena)};
}
