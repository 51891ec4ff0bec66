#include "sim/actor_copy.h"

#include "sim/fields.h"
#include "sim/mind_record.h"
#include "sim/roster.h"
#include "sim/sides.h"

struct actor_copy actor_copy_of(const struct world *world, const struct actor *actor, struct buffer *scratch,
                                struct arena *arena)
{
    scratch->length = 0;
    mind_write_portable(scratch, world, actor);
    return (struct actor_copy){
        actor_to_entry(world, actor, arena),
        wire_reader(arena_copy(arena, scratch->bytes, scratch->length), scratch->length)};
}

struct update settings_copy_of(const struct world *world, struct field_mask settings, struct arena *arena)
{
    for (unsigned i = 0; i < setting_fields.count; i++)
        if (setting_follows_rules(&world->settings, i)) settings = mask_without(settings, i);
    return (struct update){
        .world = patch_from(&world_fields, mask_below(world_fields.count), NULL, &world->settings, arena),
        .settings = patch_from(&setting_fields, settings, NULL, &world->settings, arena),
    };
}

struct actor *copy_loader_add(struct copy_loader *loader, const struct actor_copy *copy)
{
    struct actor *actor = roster_create(loader->world, &copy->entry);
    actor->state.since_ms = 0;
    wire_put_whole(&loader->memories, actor->slot);
    wire_put_bytes(&loader->memories, copy->memory.next, copy->memory.left);
    return actor;
}

static bool read_minds(struct copy_loader *loader, struct error *error)
{
    struct world *world = loader->world;
    struct wire_reader memories = wire_reader(loader->memories.bytes, loader->memories.length);
    while (memories.left > 0) {
        struct actor *actor = world_actor_in(world, wire_get_below(&memories, world->slots.count));
        struct actor_state *state = &actor->state;
        thread_pool_yield();
        if (!mind_read_portable(wire_get_bytes(&memories), world, actor, loader->is_partial, error))
            return false;
        if (loader->is_partial && state->action == ACTION_FIGHT && !state->target)
            state->action = ACTION_NONE;
        if (!actor_has_effects(actor)) continue;

        actor_derive(actor, &world->settings);
        sides_recount(world, actor);
        world_note_senses(world, actor);
        space_retag(actor);
    }
    return true;
}

/* All minds are read before any is checked, as effects bear on who is in play. */
bool copy_loader_finish(struct copy_loader *loader, struct error *error)
{
    struct world *world = loader->world;
    sides_settle(world);
    if (!read_minds(loader, error)) return false;
    sides_settle(world);

    struct wire_reader memories = wire_reader(loader->memories.bytes, loader->memories.length);
    for (; memories.left > 0; wire_get_bytes(&memories))
        if (!roster_accept_mind(world, world_actor_in(world, wire_get_below(&memories, world->slots.count)),
                                error))
            return false;
    copy_loader_free(loader);
    return true;
}

void copy_loader_free(struct copy_loader *loader)
{
    buffer_free(&loader->memories);
}
