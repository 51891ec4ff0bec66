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

struct update settings_copy_of(const struct world *world, struct arena *arena)
{
    return (struct update){
        .world = patch_from(&world_fields, mask_below(world_fields.count), NULL, &world->settings, arena),
        .settings =
            patch_from(&setting_fields, mask_below(setting_fields.count), NULL, &world->settings, arena),
    };
}

struct actor *restoration_add(struct restoration *restoration, const struct actor_copy *copy)
{
    struct actor *actor = roster_create(restoration->world, &copy->entry);
    actor->state.since_ms = 0;
    wire_put_whole(&restoration->memories, actor->slot);
    wire_put_bytes(&restoration->memories, copy->memory.next, copy->memory.left);
    return actor;
}

static bool restore_memory(const struct restoration *restoration, struct wire_reader *memories,
                           struct error *error)
{
    struct world *world = restoration->world;
    struct actor *actor = world_actor_in(world, wire_get_below(memories, world->slots.count));
    if (!mind_read_portable(wire_get_bytes(memories), world, actor, restoration->is_partial, error))
        return false;
    struct actor_state *state = &actor->state;
    if (restoration->is_partial && state->action == ACTION_FIGHT && !state->target)
        state->action = ACTION_NONE;
    return roster_accept_mind(world, actor, error);
}

bool restoration_finish(struct restoration *restoration, struct error *error)
{
    sides_settle(restoration->world);
    struct wire_reader memories = wire_reader(restoration->memories.bytes, restoration->memories.length);
    bool is_sound = true;
    while (is_sound && memories.left > 0) is_sound = restore_memory(restoration, &memories, error);
    restoration_free(restoration);
    return is_sound;
}

void restoration_free(struct restoration *restoration)
{
    buffer_free(&restoration->memories);
}
