#include "sim/terrain.h"

#include "base/thread_pool.h"
#include "sim/door_sets.h"
#include "sim/levels.h"

/* Laying out this many is about as much work as planning one point of a path. */
#define POLYGONS_PER_PATH_POINT 8

static void drop_ground(struct space *space)
{
    ground_destroy(space->ground);
    space->ground = NULL;
    space->has_ground = false;
    space->entrances.count = 0;
}

struct ground *space_ground(struct world *world, struct space *space)
{
    if (space->has_ground) return space->ground;
    drop_ground(space); /* a query may have run out of memory in making it */
    ground_create(&space->ground, space->level ? space->level->level : NULL, world_frame(world),
                  space->doors.items, space->doors.count);
    space->has_ground = true;
    world->agenda.effort.path_points += ground_polygons_laid(space->ground) / POLYGONS_PER_PATH_POINT;
    return space->ground;
}

static void note_unsaved(struct world *world, struct space *space)
{
    if (!world->is_loading) world_note_space(world, space);
}

void terrain_note_new_level(struct space *space)
{
    drop_ground(space);
    space->pending |= SPACE_LEVEL;
}

static void set_level(struct world *world, struct space *space, struct named_level *named)
{
    if (named == space->level) return;
    note_unsaved(world, space);
    if (space->level) space->level->space_count--;
    if (named) named->space_count++;
    space->level = named;
    terrain_note_new_level(space);
}

static void set_boxes(struct world *world, struct space *space, const struct space_entry *entry)
{
    note_unsaved(world, space);
    world->box_count += (uint64_t)entry->box_count - space->boxes.count;
    box_tree_set_turned(&space->boxes, entry->boxes, entry->yaws, entry->box_count, world->settings.up_axis);
    space->boxes_unsaved = !world->is_loading;
    space->pending |= SPACE_BOXES;
}

static void swing_door(struct space *space, const struct door *door)
{
    struct door *listed = bsearch(door, space->doors.items, space->doors.count, sizeof *door, text_compare);
    uint32_t index = (uint32_t)(listed - space->doors.items);
    listed->is_open = door->is_open;
    box_tree_set_absent(&space->door_boxes, index, door->is_open);
    if (space->has_ground) ground_set_open(space->ground, index, door->is_open);
}

static bool have_one_shape(const struct door *a, const struct door *b)
{
    return a && b && vec3_equal(a->box.min, b->box.min) && vec3_equal(a->box.max, b->box.max) &&
           a->yaw == b->yaw;
}

/* `before` is NULL for a new door, and `after` for one that is removed. */
static void note_door(struct space *space, const struct door *before, const struct door *after)
{
    bool is_reshaped = !have_one_shape(before, after);
    bool was_shut = before && !before->is_open;
    bool is_shut = after && !after->is_open;
    if (was_shut) LIST_PUSH(space->changed_doors, before->box);
    if (is_shut) LIST_PUSH(space->changed_doors, after->box);
    if (after && (is_reshaped || is_shut)) space->pending |= SPACE_DOOR_SHUT;
    if (before && (is_reshaped || was_shut)) space->pending |= SPACE_DOOR_OPENED;
    if (is_reshaped) {
        space->pending |= SPACE_DOOR_SHAPES;
        drop_ground(space);
    } else if (!(space->pending & SPACE_DOOR_SHAPES)) {
        swing_door(space, after);
    }
}

static void note_fitting(struct world *world, struct space *space, enum fitting_kind kind, const char *id)
{
    if (kind == FITTING_LINK) space->pending |= SPACE_LINKS;
    note_unsaved(world, space);
    if (!world->is_loading) map_obtain(&space->unsaved_fittings[kind], id, sizeof id);
}

static void merge_fitting(struct world *world, struct space *space, enum fitting_kind kind,
                          const struct fitting_entry *entry)
{
    thread_pool_yield();
    const struct fitting_form *form = &fitting_forms[kind];
    void *fitting = map_find(&space->fittings[kind], entry->id);
    bool is_new = !fitting;
    if (is_new) {
        fitting = map_obtain(&space->fittings[kind], entry->id, form->size);
        world->fitting_count++;
        FIELDS_EACH (field, form->fields) field_set(field, fitting, field->initial, &world->values);
    }
    struct door before = kind == FITTING_DOOR ? *(struct door *)fitting : (struct door){0};
    if (!mask_any(patch_apply(&entry->fields, &form->fields, fitting, &world->values)) && !is_new) return;
    note_fitting(world, space, kind, entry->id);
    if (kind == FITTING_DOOR) note_door(space, is_new ? NULL : &before, fitting);
}

static void remove_fitting(struct world *world, struct space *space, enum fitting_kind kind, const char *id)
{
    void *fitting = map_find(&space->fittings[kind], id);
    if (!fitting) return;
    thread_pool_yield();
    note_fitting(world, space, kind, id);
    if (kind == FITTING_DOOR) note_door(space, fitting, NULL);
    FIELDS_EACH (field, fitting_forms[kind].fields) field_release(field, fitting, &world->values);
    map_discard(&space->fittings[kind], fitting);
    world->fitting_count--;
}

void terrain_apply(struct world *world, struct space *space, const struct space_entry *entry)
{
    if (entry->level) set_level(world, space, levels_find(world, entry->level));
    if (entry->has_boxes) set_boxes(world, space, entry);
    FITTING_KINDS_EACH (kind) {
        const struct fitting_changes *changes = &entry->fittings[kind];
        for (uint32_t i = 0; i < changes->count; i++) merge_fitting(world, space, kind, &changes->entries[i]);
        for (uint32_t i = 0; i < changes->remove.count; i++)
            remove_fitting(world, space, kind, changes->remove.items[i]);
    }
}

void terrain_clear(struct world *world, struct space *space)
{
    terrain_apply(world, space, &(struct space_entry){.has_boxes = true, .level = ""});
    LIST_EACH (door, space->doors) remove_fitting(world, space, FITTING_DOOR, door->id);
    LIST_EACH (passage, space->passages) remove_fitting(world, space, FITTING_LINK, passage->id);
}

static void derive_doors(struct world *world, struct space *space)
{
    map_shrink(&space->fittings[FITTING_DOOR]);
    LIST_FREE(space->doors);
    MAP_EACH (struct door, door, space->fittings[FITTING_DOOR]) LIST_PUSH(space->doors, *door);
    LIST_SORT(space->doors, text_compare);

    uint32_t count = space->doors.count;
    world->scratch.length = 0;
    struct box *boxes = (void *)buffer_reserve(&world->scratch, count * (sizeof *boxes + sizeof(double)));
    double *yaws = (void *)(boxes + count);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = space->doors.items[i].box;
        yaws[i] = space->doors.items[i].yaw;
    }
    box_tree_set_turned(&space->door_boxes, boxes, yaws, count, world->settings.up_axis);
    for (uint32_t i = 0; i < count; i++)
        box_tree_set_absent(&space->door_boxes, i, space->doors.items[i].is_open);
}

static void derive_passages(struct space *space)
{
    map_shrink(&space->fittings[FITTING_LINK]);
    LIST_FREE(space->passages);
    MAP_EACH (struct passage, passage, space->fittings[FITTING_LINK]) LIST_PUSH(space->passages, *passage);
    LIST_SORT(space->passages, text_compare);
    LIST_EACH (passage, space->passages)
        if (strcmp(passage->space, space->id) == 0) passage->space = "";
}

unsigned terrain_derive(struct world *world, struct space *space)
{
    unsigned changes = space->pending;
    space->pending = 0;
    LIST_FREE(space->changed_doors);
    if (changes & SPACE_WAYS) LIST_FREE(space->entrances);
    if (changes & SPACE_DOOR_SHAPES) derive_doors(world, space);
    if (changes & (SPACE_DOOR_SHAPES | SPACE_LEVEL)) door_sets_recount(world, space);
    if (changes & SPACE_LINKS) derive_passages(space);
    return changes;
}

void terrain_change_frame(struct world *world, struct space *space)
{
    drop_ground(space);
    box_tree_set_up(&space->boxes, world->settings.up_axis);
    box_tree_set_up(&space->door_boxes, world->settings.up_axis);
    door_sets_recount(world, space);
}

static void copy_boxes(const struct box_tree *tree, struct space_entry *entry, struct arena *arena)
{
    struct box *boxes = arena_allocate(arena, tree->count, sizeof *boxes);
    double *yaws = tree->turns ? arena_allocate(arena, tree->count, sizeof *yaws) : NULL;
    for (uint32_t i = 0; i < tree->count; i++) {
        boxes[i] = tree->boxes[i];
        if (yaws) yaws[i] = box_tree_yaw(tree, i);
    }
    entry->has_boxes = tree->count > 0;
    entry->boxes = boxes;
    entry->yaws = yaws;
    entry->box_count = tree->count;
}

struct space_entry terrain_to_entry(const struct space *space, bool with_boxes, struct arena *arena)
{
    struct space_entry entry = {arena_text(arena, space->id), .has_wind = true, .wind = space->wind,
                                .level = space->level ? arena_text(arena, space->level->id) : NULL};
    if (with_boxes) copy_boxes(&space->boxes, &entry, arena);
    FITTING_KINDS_EACH (kind) {
        uint32_t count = space->fittings[kind].count;
        struct fitting_entry *entries = arena_allocate(arena, count, sizeof *entries);
        for (uint32_t i = 0; i < count; i++) {
            const void *fitting = terrain_fitting(space, kind, i);
            entries[i].id = arena_text(arena, *(const char *const *)fitting);
            entries[i].fields = patch_from(&fitting_forms[kind].fields, fitting_shown_fields(kind, fitting),
                                           NULL, fitting, arena);
        }
        entry.fittings[kind] = (struct fitting_changes){entries, .count = count};
    }
    return entry;
}

struct obstacle terrain_cast(const struct space *space, struct vec3 from, struct vec3 to)
{
    struct obstacle first = {OBSTACLE_NONE, .share = INFINITY};
    double share;
    if (space->level && ray_tree_cast(space->level->level->rays, from, to, &share))
        first = (struct obstacle){OBSTACLE_LEVEL, .share = share};
    struct box_hit box = box_tree_cast(&space->boxes, from, to);
    if (box.share < first.share) first = (struct obstacle){OBSTACLE_BOX, box.index, box.share};
    struct box_hit door = box_tree_cast(&space->door_boxes, from, to);
    if (door.share < first.share) first = (struct obstacle){OBSTACLE_DOOR, door.index, door.share};
    return first;
}

const struct door *terrain_sole_door(const struct space *space, struct vec3 from, struct vec3 to)
{
    struct box_hit door = box_tree_cast(&space->door_boxes, from, to);
    bool is_alone = door.count == 1 && !box_tree_touches(&space->boxes, from, to) &&
                    !(space->level && ray_tree_blocks(space->level->level->rays, from, to));
    return is_alone ? &space->doors.items[door.index] : NULL;
}
