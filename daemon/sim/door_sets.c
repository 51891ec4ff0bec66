#include "sim/door_sets.h"

#include "sim/levels.h"

#include <inttypes.h>

/* What a ground is made from. */
struct makings {
    const char *level_id;
    struct level *level; /* NULL for the flat */
    struct frame frame;
    const struct door *doors; /* by id */
    uint32_t door_count;
};

static void spell_bits(struct buffer *key, const void *bytes, size_t length)
{
    char *end = buffer_reserve(key, 2 * length);
    for (const unsigned char *byte = bytes; length-- > 0; byte++) {
        *end++ = (char)('a' + (*byte >> 4));
        *end++ = (char)('a' + (*byte & 15));
    }
    buffer_end_at(key, end);
}

/* A mere hash would let doors that were chosen to collide go uncharged. */
static const char *spell_key(struct buffer *key, const struct makings *makings)
{
    key->length = 0;
    if (makings->level)
        buffer_printf(key, "%s %" PRIx64 " ", makings->level_id, makings->level->digest);
    else
        buffer_printf(key, " %d %a ", (int)makings->frame.up, makings->frame.units_per_metre);
    for (uint32_t i = 0; i < makings->door_count; i++) {
        spell_bits(key, &makings->doors[i].box, sizeof(struct box));
        spell_bits(key, &makings->doors[i].yaw, sizeof(double));
    }
    return buffer_text(key);
}

static struct ground_cost cost_of(const struct makings *makings, const char *key)
{
    struct ground_cost cost =
        ground_foresee(makings->level, makings->frame, makings->doors, makings->door_count);
    cost.shared_bytes += sizeof(struct door_set) + strlen(key);
    return cost;
}

/* Each returns the bytes by which the charge changes. */
static uint64_t add_space(struct door_set *set)
{
    return set->cost.own_bytes + (set->space_count++ == 0 ? set->cost.shared_bytes : 0);
}

static uint64_t remove_space(struct door_set *set)
{
    return set->cost.own_bytes + (--set->space_count == 0 ? set->cost.shared_bytes : 0);
}

static struct door_set *obtain_set(struct world *world, const struct space *space)
{
    const struct named_level *named = space->level;
    if (space->doors.count == 0 || (named && !named->level)) return NULL; /* see levels_obtain() */
    struct makings makings = {named ? named->id : NULL, named ? named->level : NULL, world_frame(world),
                              space->doors.items, space->doors.count};
    const char *key = spell_key(&world->scratch, &makings);
    struct door_set *set = map_obtain(&world->door_sets, key, sizeof *set);
    if (set->space_count == 0) set->cost = cost_of(&makings, key);
    return set;
}

void door_sets_recount(struct world *world, struct space *space)
{
    if (world->is_what_if) return;
    struct door_set *old = space->door_set;
    space->door_set = obtain_set(world, space);
    if (space->door_set) world->terrain_bytes += add_space(space->door_set);
    if (!old) return;
    world->terrain_bytes -= remove_space(old);
    if (old->space_count == 0) map_discard(&world->door_sets, old);
}

static bool check_survey(const struct layout_survey *survey, const char *space_id, struct error *error)
{
    if (survey->reach > MAX_DOOR_REACH)
        return fail(error, ERROR_LIMIT_EXCEEDED,
                    "the doors of the space \"%s\" reach over more polygons than the limit of %d in all; "
                    "they are probably far too large, so check their min and max, and their units",
                    space_id, MAX_DOOR_REACH);
    return survey->crowding <= MAX_DOOR_CROWDING ||
           fail(
               error, ERROR_LIMIT_EXCEEDED,
               "the doors of the space \"%s\" are crowded past the limit of %d (doors times the pieces that "
               "they cut a polygon into); hundreds probably lie in one spot, so check their min and max, and "
               "their units",
               space_id, MAX_DOOR_CROWDING);
}

bool door_sets_check_space(const struct space *space, struct error *error)
{
    return !space->door_set || check_survey(&space->door_set->cost.survey, space->id, error);
}

/* A door that the update adds, shapes or removes. */
struct named_door {
    struct door door;
    bool exists;
};

/* A space whose door set the update may change. */
struct named_space {
    const char *id;
    const struct space *space; /* NULL for a new one */
    const char *level_id;      /* "" for none */
    struct map doors;
    uint32_t last_entry; /* of the update's for it, or NO_ENTRY */
};

#define NO_ENTRY UINT32_MAX

struct foresight {
    const struct world *world;
    const struct update *update;
    uint64_t most;
    struct door_growth *growth;
    struct error *error;
    bool passed;

    struct frame frame;
    struct map spaces;
    LIST(struct named_space *) order;
    struct map sets; /* copies, with the counts that the spaces so far would leave */
    LIST(struct door) doors;
    struct buffer key;
};

static struct named_space *name_space(struct foresight *foresight, const char *id)
{
    struct named_space *named = map_obtain(&foresight->spaces, id, sizeof *named);
    if (named->level_id) return named;
    named->space = space_find(foresight->world, id);
    named->level_id = named->space && named->space->level ? named->space->level->id : "";
    named->last_entry = NO_ENTRY;
    LIST_PUSH(foresight->order, named);
    return named;
}

static struct named_door *name_door(struct named_space *space, const char *id)
{
    struct named_door *named = map_find(&space->doors, id);
    if (named) return named;
    named = map_obtain(&space->doors, id, sizeof *named);
    const struct door *present = space->space ? map_find(&space->space->fittings[FITTING_DOOR], id) : NULL;
    if (present) *named = (struct named_door){{named->door.id, present->box, present->yaw, false}, true};
    return named;
}

static struct named_space *name_entry(struct foresight *foresight, uint32_t index)
{
    struct named_space *named = name_space(foresight, foresight->update->spaces[index].id);
    named->last_entry = index;
    return named;
}

/* One that only opens and shuts doors names nothing. */
static void read_entry(struct foresight *foresight, uint32_t index)
{
    const struct space_entry *entry = &foresight->update->spaces[index];
    const struct fitting_changes *changes = &entry->fittings[FITTING_DOOR];
    if (entry->level) name_entry(foresight, index)->level_id = entry->level;
    for (uint32_t i = 0; i < changes->count; i++) {
        const union value *min = patch_find(&changes->entries[i].fields, DOOR_MIN);
        const union value *max = patch_find(&changes->entries[i].fields, DOOR_MAX);
        const union value *yaw = patch_find(&changes->entries[i].fields, DOOR_YAW);
        if (!min && !max && !yaw) continue;
        struct named_door *named = name_door(name_entry(foresight, index), changes->entries[i].id);
        named->exists = true;
        if (min) named->door.box.min = min->vector;
        if (max) named->door.box.max = max->vector;
        if (yaw) named->door.yaw = yaw->number;
    }
    for (uint32_t i = 0; i < changes->remove.count; i++) {
        struct named_door *named = name_door(name_entry(foresight, index), changes->remove.items[i]);
        *named = (struct named_door){.door.id = named->door.id};
    }
}

/* New axes or units bear on every space, and a new level on those that use it. */
static void read_world_changes(struct foresight *foresight)
{
    const struct world *world = foresight->world;
    const struct update *update = foresight->update;
    const union value *up = patch_find(&update->world, WORLD_UP);
    const union value *units = patch_find(&update->world, WORLD_UNITS_PER_METRE);
    foresight->frame = world_frame(world);
    bool may_turn = (up || units) && world->actors.count == 0 && world->levels.count == 0;
    if (may_turn && up) foresight->frame.up = up->choice == UP_Y ? AXIS_Y : AXIS_Z;
    if (may_turn && units) foresight->frame.units_per_metre = units->number;
    const struct named_level *replaced = update->level.level ? levels_find(world, update->level.id) : NULL;
    if (!may_turn && !replaced) return;
    MAP_EACH (struct space, space, world->spaces)
        if (space->door_set && space->level == replaced) name_space(foresight, space->id);
}

static struct level *level_after(const struct foresight *foresight, const char *id)
{
    const struct level_entry *entry = &foresight->update->level;
    if (!*id) return NULL;
    return entry->id && strcmp(entry->id, id) == 0 ? entry->level : levels_find(foresight->world, id)->level;
}

static struct makings makings_after(struct foresight *foresight, const struct named_space *named)
{
    foresight->doors.count = 0;
    if (named->space)
        LIST_EACH (door, named->space->doors)
            if (!map_find(&named->doors, door->id)) LIST_PUSH(foresight->doors, *door);
    MAP_EACH (struct named_door, changed, named->doors)
        if (changed->exists) LIST_PUSH(foresight->doors, changed->door);
    LIST_SORT(foresight->doors, text_compare);
    return (struct makings){named->level_id, level_after(foresight, named->level_id), foresight->frame,
                            foresight->doors.items, foresight->doors.count};
}

/* `makings` are needed only for one that the world lacks. */
static struct door_set *copy_set(struct foresight *foresight, const char *key, const struct makings *makings)
{
    struct door_set *copy = map_find(&foresight->sets, key);
    if (copy) return copy;
    copy = map_obtain(&foresight->sets, key, sizeof *copy);
    const struct door_set *present = map_find(&foresight->world->door_sets, key);
    copy->space_count = present ? present->space_count : 0;
    copy->cost = present ? present->cost : cost_of(makings, key);
    return copy;
}

static bool foresee_space(struct foresight *foresight, const struct named_space *named)
{
    const struct door_set *old = named->space ? named->space->door_set : NULL;
    struct makings makings = makings_after(foresight, named);
    const char *key = makings.door_count > 0 ? spell_key(&foresight->key, &makings) : NULL;
    if (old && key && strcmp(old->key, key) == 0) return true;
    if (old) foresight->growth->freed += remove_space(copy_set(foresight, old->key, &makings));
    if (!key) return true;
    struct door_set *set = copy_set(foresight, key, &makings);
    foresight->growth->added += add_space(set);
    if (check_survey(&set->cost.survey, named->id, foresight->error)) return true;
    if (named->last_entry == NO_ENTRY) return false;
    error_prefix_index(foresight->error, named->last_entry);
    return fail_in(foresight->error, "spaces");
}

static void foresee_all(void *context)
{
    struct foresight *foresight = context;
    read_world_changes(foresight);
    for (uint32_t i = 0; i < foresight->update->space_count; i++) read_entry(foresight, i);
    LIST_EACH (named, foresight->order) {
        uint64_t added = foresight->growth->added;
        if (added - MIN(added, foresight->world->terrain_bytes) > foresight->most) break;
        if (!foresee_space(foresight, *named)) return;
    }
    foresight->passed = true;
}

bool door_sets_foresee(const struct world *world, const struct update *update, uint64_t most,
                       struct door_growth *growth, struct error *error)
{
    *growth = (struct door_growth){0};
    struct foresight foresight = {world, update, most, growth, .error = error};
    if (!memory_attempt(foresee_all, &foresight)) foresight.passed = fail_out_of_memory(error);
    MAP_EACH (struct named_space, named, foresight.spaces) map_free_all(&named->doors);
    map_free_all(&foresight.spaces);
    map_free_all(&foresight.sets);
    LIST_FREE(foresight.order);
    LIST_FREE(foresight.doors);
    buffer_free(&foresight.key);
    return foresight.passed;
}
