#include "sim/world.h"

void world_create(struct world **world, uint64_t epoch)
{
    *world = memory_allocate(sizeof **world);
    (*world)->defaults.id = "";
    settings_init(&(*world)->settings);
    world_set(*world, SETTING_CRIMES, (union value){.pairs = &default_crimes});
    world_derive(*world);
    (*world)->schedule.actors = &(*world)->slots;
    scan_schedule_set_interval(&(*world)->schedule, (*world)->settings.scan_interval_ms);
    event_log_init(&(*world)->log, epoch, 1);
    (*world)->lease_check_ms = NEVER;
    (*world)->unsaved.settings = true;
}

static void free_workspace(struct world *world)
{
    scan_free(&world->scan);
    early_decisions_free(&world->lookahead);
    LIST_FREE(world->routes.hops);
    LIST_FREE(world->routes.open_hops);
    LIST_FREE(world->routes.way);
    LIST_FREE(world->routes.leg);
    LIST_FREE(world->routes.detour);
    early_paths_free(&world->early_paths);
    LIST_FREE(world->last_blows.starts);
    LIST_FREE(world->last_blows.found);
    LIST_FREE(world->last_blows.witnesses);
    struct agenda *agenda = &world->agenda;
    actor_list *lists[] = {&agenda->scans,  &agenda->storms,    &agenda->stirred, &agenda->attacks,
                           &agenda->sides,  &agenda->mistagged, &agenda->watched, &agenda->victims,
                           &agenda->homes,  &agenda->timed,     &agenda->removed, &world->found,
                           &world->named,   &world->noticed,    &world->lost,     &agenda->roused,
                           &agenda->deaths, &agenda->unplaced,  &agenda->steers};
    for (size_t i = 0; i < COUNT_OF(lists); i++) LIST_FREE(*lists[i]);
    LIST_FREE(world->changed_spaces);
    buffer_free(&world->scratch);
}

void world_free_levels(struct map *levels)
{
    MAP_EACH (struct named_level, named, *levels) level_release(named->level);
    map_free_all(levels);
}

void world_destroy(struct world *world)
{
    if (!world) return;
    actor_array_free(&world->slots, &world->pool, &world->values);
    MAP_EACH (struct space, space, world->spaces) space_destroy(space);
    MAP_EACH (struct actor_template, base, world->templates) world_release_template(world, base);
    MAP_EACH (struct behaviour, behaviour, world->behaviours) world_release_behaviour(world, behaviour);
    MAP_EACH (struct lease, lease, world->leases) LIST_FREE(lease->members);
    FIELDS_EACH (field, setting_fields) field_release(field, &world->settings, &world->values);

    LIST_FREE(world->free_slots);
    id_order_free(&world->id_order);
    map_free(&world->actors);
    map_free(&world->spaces);
    world_free_levels(&world->levels);
    map_free_all(&world->door_sets);
    map_free_all(&world->templates);
    map_free_all(&world->behaviours);
    map_free_all(&world->leases);
    map_free_all(&world->parties);
    map_free_all(&world->followers);
    map_free_all(&world->values.names);

    scan_schedule_free(&world->schedule);
    LIST_FREE(world->timers);
    event_log_free(&world->log);
    LIST_FREE(world->noises.kept);
    LIST_FREE(world->unsaved.actors);
    LIST_FREE(world->unsaved.spaces);
    LIST_FREE(world->unsaved.templates);
    LIST_FREE(world->unsaved.levels);
    LIST_FREE(world->unsaved.behaviours);
    LIST_FREE(world->unsaved.leases);
    free_workspace(world);
    free(world);
}

static bool has_cell(unsigned index)
{
    return index == ACTOR_KIND || !(actor_field(index)->traits & NOT_A_STAT);
}

void world_fill_template(struct world *world, struct actor_template *base)
{
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++)
        if (has_cell(i) && !mask_has(base->given, i))
            field_set(actor_field(i), &base->cells[i], actor_field_default(i, &world->settings),
                      &world->values);
}

void world_release_template(struct world *world, struct actor_template *base)
{
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++)
        if (has_cell(i)) field_release(actor_field(i), &base->cells[i], &world->values);
    LIST_FREE(base->actors);
}

void world_release_behaviour(struct world *world, struct behaviour *behaviour)
{
    FIELDS_EACH (field, behaviour_fields) field_release(field, behaviour, &world->values);
}

/* The result is in the world's scratch buffer. */
static struct pairs merge_crimes(struct world *world, const struct pairs *given)
{
    const struct pairs *crimes = world->settings.crimes;
    world->scratch.length = 0;
    struct pair *items =
        (void *)buffer_reserve(&world->scratch, (pairs_count(crimes) + pairs_count(given)) * sizeof *items);
    struct pairs merged = {pairs_count(crimes), .items = items};
    for (uint32_t i = 0; i < merged.count; i++) items[i] = crimes->items[i];
    for (uint32_t i = 0; i < pairs_count(given); i++) {
        int place = pairs_place(&merged, given->items[i].key);
        items[place >= 0 ? (uint32_t)place : merged.count++] = given->items[i];
    }
    return merged;
}

bool world_set(struct world *world, enum setting_field setting, union value value)
{
    struct settings *settings = &world->settings;
    bool stops_following = setting_follows_rules(settings, setting);
    struct pairs crimes;
    if (stops_following) settings->given = mask_with(settings->given, setting);
    if (setting == SETTING_CRIMES) {
        crimes = merge_crimes(world, value.pairs);
        value.pairs = &crimes;
    }
    return field_set(&setting_fields.fields[setting], settings, value, &world->values) || stops_following;
}

void world_note_senses(struct world *world, const struct actor *actor)
{
    struct extremes *most = &world->extremes;
    most->visibility = MAX(most->visibility, actor_number(actor, ACTOR_VISIBILITY));
    if (actor_is_player(actor)) return;
    most->view_range = MAX(most->view_range, actor_number(actor, ACTOR_VIEW_RANGE));
    most->hearing = MAX(most->hearing, actor_number(actor, ACTOR_HEARING));
}

double world_sensing_range(const struct world *world, double visibility)
{
    const struct settings *settings = &world->settings;
    double view = senses_view_range(world->extremes.view_range, visibility, settings);
    double near = MAX(HEARING_RANGE * world->extremes.hearing, settings->concealed_range);
    return MIN(MAX(view, near), settings->scan_range);
}

void world_derive(struct world *world)
{
    double scale = world->settings.scale;
    bool was_living = world->settings.is_living;
    settings_derive(&world->settings);
    if (world->defaults.cells[ACTOR_FACTION].name && world->settings.scale == scale &&
        world->settings.is_living == was_living)
        return;
    world_fill_template(world, &world->defaults);
    MAP_EACH (struct actor_template, base, world->templates) world_fill_template(world, base);
}

void world_emit(struct world *world, const struct actor *actor, struct event *event)
{
    event->time_ms = world->now_ms;
    event->actor = actor->id;
    event->space = actor->space->id;
    event->authority = actor_name(actor, ACTOR_AUTHORITY);
    event_log_append(&world->log, event);
    if (!world->tally) return;
    world->tally->events[event->type]++;
    if (event->type == EVENT_ACTION) world->tally->decisions[event->action]++;
}

size_t world_pack_ids(struct world *world, actor_list *actors)
{
    LIST_SORT(*actors, actor_compare_ids);
    LIST_EACH (actor, *actors) wire_put_text(&world->scratch, (*actor)->id);
    return world->scratch.length;
}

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

void space_enter(struct actor *actor)
{
    actor->space->population++;
    point_tree_insert(&actor->space->index, &actor->spot, space_tags_of(actor));
}

/* Frees a space that has no reason left to exist. */
static void free_space_if_unused(struct world *world, struct space *space)
{
    if (space->declared || space->population > 0 || space->unsaved) return;
    map_remove(&world->spaces, space);
    space_destroy(space);
}

void space_leave(struct world *world, struct space *space, struct actor *actor)
{
    space_note_standing(space, actor);
    point_tree_remove(&space->index, &actor->spot);
    space->population--;
    free_space_if_unused(world, space);
}

void world_note_space(struct world *world, struct space *space)
{
    if (!space->unsaved) LIST_PUSH(world->unsaved.spaces, space);
    space->unsaved = true;
}

void world_mark_space_saved(struct world *world)
{
    struct space *space = world->unsaved.spaces.items[--world->unsaved.spaces.count];
    space->unsaved = space->boxes_unsaved = false;
    FITTING_KINDS_EACH (kind) map_free_all(&space->unsaved_fittings[kind]);
    free_space_if_unused(world, space);
}

void world_mark_template_saved(struct world *world)
{
    const char *id = world->unsaved.templates.items[--world->unsaved.templates.count];
    struct actor_template *base = map_find(&world->templates, id);
    if (base) base->is_unsaved = false;
    names_release(&world->values.names, id);
}

void world_mark_level_saved(struct world *world)
{
    names_release(&world->values.names, world->unsaved.levels.items[--world->unsaved.levels.count]);
}

void world_mark_behaviour_saved(struct world *world)
{
    const char *id = world->unsaved.behaviours.items[--world->unsaved.behaviours.count];
    struct behaviour *behaviour = map_find(&world->behaviours, id);
    if (behaviour) behaviour->is_unsaved = false;
    names_release(&world->values.names, id);
}

void world_mark_lease_saved(struct world *world)
{
    const char *id = world->unsaved.leases.items[--world->unsaved.leases.count];
    struct lease *lease = map_find(&world->leases, id);
    if (lease) lease->is_unsaved = false;
    names_release(&world->values.names, id);
}

void world_mark_saved(struct world *world)
{
    enum { KEPT_CAPACITY = 1 << 16 };
    while (world->unsaved.actors.count > 0) world_mark_actor_saved(world, --world->unsaved.actors.count);
    if (world->unsaved.actors.capacity > KEPT_CAPACITY) LIST_FREE(world->unsaved.actors);
    while (world->unsaved.spaces.count > 0) world_mark_space_saved(world);
    while (world->unsaved.templates.count > 0) world_mark_template_saved(world);
    while (world->unsaved.levels.count > 0) world_mark_level_saved(world);
    while (world->unsaved.behaviours.count > 0) world_mark_behaviour_saved(world);
    while (world->unsaved.leases.count > 0) world_mark_lease_saved(world);
    world->unsaved.settings = false;
}
