#include "sim/footprint.h"

/* What the indexes, the allocator and the room to work in add to each, roughly. */
#define WORLD_BYTES (8 * KIB)
#define ACTOR_BYTES (sizeof(struct actor) + 160)
#define SPACE_BYTES (sizeof(struct space) + KIB)
#define BOX_BYTES (sizeof(struct box) + 64)

/* A name, a party or a retinue, taken to be as long as it can be. */
#define NAME_BYTES (ID_MAX_BYTES + 96)

uint64_t footprint_of_pairs(const struct pairs *pairs)
{
    uint64_t bytes = pairs_count(pairs) > 0 ? sizeof *pairs : 0;
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        bytes += 2 * (sizeof(struct pair) + 1) + strlen(pairs->items[i].key) + strlen(pairs->items[i].text);
    return bytes;
}

uint64_t footprint_of_actor(const struct actor *actor)
{
    return ACTOR_BYTES + strlen(actor->id) + footprint_of_pairs(actor->dispositions) +
           footprint_of_opponents(&actor->mind) + footprint_of_sights(&actor->mind) +
           footprint_of_acquaintances(&actor->mind);
}

uint64_t footprint_of_boxes(uint32_t count)
{
    return count * BOX_BYTES;
}

uint64_t footprint_of_world(const struct world *world)
{
    uint64_t names = (uint64_t)world->names.by_text.count + world->parties.count + world->retinues.count;
    return WORLD_BYTES + world->counted_bytes + world->spaces.count * SPACE_BYTES + names * NAME_BYTES;
}

static uint64_t rise(uint64_t before, uint64_t after)
{
    return after > before ? after - before : 0;
}

static uint64_t growth_of_space(const struct world *world, const struct space_entry *entry)
{
    const struct space *space = space_find(world, entry->id);
    return (space ? 0 : SPACE_BYTES) +
           rise(footprint_of_boxes(space ? space->boxes.count : 0), footprint_of_boxes(entry->box_count));
}

static uint64_t growth_of_field(const struct world *world, const struct actor *actor, unsigned index,
                                union value value)
{
    if (index == ACTOR_DISPOSITIONS)
        return rise(footprint_of_pairs(actor ? actor->dispositions : NULL), footprint_of_pairs(value.pairs));
    if (index == ACTOR_AUTHORITY) return 0; /* a handover must never be refused for want of room */
    bool is_new_name = actor_fields.fields[index].type == FIELD_NAME && *value.name &&
                       !map_find(&world->names.by_text, value.name);
    return is_new_name ? NAME_BYTES : 0;
}

static uint64_t growth_of_actor(const struct world *world, const struct actor_entry *entry)
{
    const struct patch *fields = &entry->fields;
    if (!(fields->given & ~(FIELD_BIT(ACTOR_POSITION) | FIELD_BIT(ACTOR_FACING)))) return 0;
    const struct actor *actor = world_find(world, entry->id);
    if (!actor && !patch_find(fields, ACTOR_KIND)) return 0; /* it will be passed over */

    uint64_t bytes = actor ? 0 : ACTOR_BYTES + strlen(entry->id);
    const union value *value = fields->values;
    for (uint64_t left = fields->given; left; value++)
        bytes += growth_of_field(world, actor, field_set_pop(&left), *value);
    return bytes;
}

uint64_t footprint_growth(const struct world *world, const struct update *update)
{
    const union value *enemies = patch_find(&update->settings, SETTING_ENEMIES);
    uint64_t bytes =
        enemies ? rise(footprint_of_pairs(world->settings.enemies), footprint_of_pairs(enemies->pairs)) : 0;
    for (uint32_t i = 0; i < update->space_count; i++) bytes += growth_of_space(world, &update->spaces[i]);
    for (uint32_t i = 0; i < update->actor_count; i++) bytes += growth_of_actor(world, &update->actors[i]);
    return bytes;
}
