#include "sim/levels.h"

#include <assert.h>
#include <inttypes.h>

struct named_level *levels_obtain(struct world *world, const char *id)
{
    return map_obtain(&world->levels, id, sizeof(struct named_level));
}

static void set_level(struct world *world, struct named_level *named, struct level *level)
{
    if (!world->is_loading) LIST_PUSH(world->unsaved.levels, names_hold(&world->values.names, named->id));
    struct level *old = named->level;
    named->level = level ? level_hold(level) : NULL;
    world->terrain_bytes += (level ? level->bytes : 0) - (old ? old->bytes : 0);
    level_release(old);
}

void levels_put(struct world *world, const char *id, struct level *level)
{
    set_level(world, levels_obtain(world, id), level);
}

void levels_remove(struct world *world, struct named_level *named)
{
    assert(named->space_count == 0);
    set_level(world, named, NULL);
    map_discard(&world->levels, named);
}

bool levels_check_room(const struct world *world, const struct limits *limits, struct error *error)
{
    return world->levels.count < limits->levels ||
           fail(error, ERROR_LIMIT_EXCEEDED,
                "%" PRIu32 " levels in a world is over the limit of %" PRIu64 " (--max-levels)",
                world->levels.count + 1, limits->levels);
}

bool levels_check_frame(const struct world *world, const struct level *level, struct error *error)
{
    struct frame frame = world_frame(world);
    return (level->frame.up == frame.up && level->frame.units_per_metre == frame.units_per_metre) ||
           fail(error, ERROR_INVALID_VALUE,
                "the level was baked for up %c and %.15g units_per_metre, but the world has %c and %.15g; "
                "upload it again",
                'x' + level->frame.up, level->frame.units_per_metre, 'x' + frame.up, frame.units_per_metre);
}
