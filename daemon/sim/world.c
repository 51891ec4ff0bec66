#include "sim/world.h"

void world_create(struct world **world, uint64_t epoch)
{
    *world = memory_allocate(sizeof **world);
    (*world)->defaults.id = "";
    settings_init(&(*world)->settings);
    world_derive(*world);
    (*world)->schedule.actors = &(*world)->slots;
    scan_schedule_set_interval(&(*world)->schedule, (*world)->settings.scan_interval_ms);
    event_log_init(&(*world)->log, epoch, 1);
    (*world)->unsaved.settings = true;
}

static void free_workspace(struct world *world)
{
    LIST_FREE(world->scan.opponents);
    LIST_FREE(world->scan.players);
    LIST_FREE(world->scan.ranking);
    LIST_FREE(world->last_blows.starts);
    LIST_FREE(world->last_blows.found);
    actor_list *lists[] = {&world->scan.nearby, &world->last_blows.witnesses,
                           &world->found,       &world->named,
                           &world->noticed,     &world->lost};
    for (size_t i = 0; i < COUNT_OF(lists); i++) LIST_FREE(*lists[i]);
    buffer_free(&world->scratch);
}

void world_destroy(struct world *world)
{
    if (!world) return;
    actor_array_free(&world->slots, &world->pool, &world->values);
    MAP_EACH (struct space, space, world->spaces) space_destroy(space);
    MAP_EACH (struct actor_template, base, world->templates) world_release_template(world, base);
    settings_free(&world->settings, &world->values);

    LIST_FREE(world->free_slots);
    map_free(&world->actors);
    map_free(&world->spaces);
    map_free_all(&world->templates);
    map_free_all(&world->parties);
    map_free_all(&world->followers);
    names_free(&world->values.names);

    scan_schedule_free(&world->schedule);
    LIST_FREE(world->timers.heap);
    agenda_free(&world->agenda);
    event_log_free(&world->log);
    LIST_FREE(world->unsaved.actors);
    LIST_FREE(world->unsaved.spaces);
    LIST_FREE(world->unsaved.templates);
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

void world_derive(struct world *world)
{
    double scale = world->settings.scale;
    settings_derive(&world->settings);
    if (world->defaults.cells[ACTOR_FACTION].name && world->settings.scale == scale) return;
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

void world_note_space(struct world *world, struct space *space)
{
    if (!space->unsaved) LIST_PUSH(world->unsaved.spaces, space);
    space->unsaved = true;
}

void world_retire_space(struct world *world, struct space *space)
{
    if (space->declared || space->population > 0 || space->unsaved) return;
    map_remove(&world->spaces, space);
    space_destroy(space);
}

void world_mark_space_saved(struct world *world)
{
    struct space *space = world->unsaved.spaces.items[--world->unsaved.spaces.count];
    space->unsaved = space->boxes_unsaved = false;
    world_retire_space(world, space);
}

void world_mark_template_saved(struct world *world)
{
    const char *id = world->unsaved.templates.items[--world->unsaved.templates.count];
    struct actor_template *base = map_find(&world->templates, id);
    if (base) base->is_unsaved = false;
    names_release(&world->values.names, id);
}

void world_mark_saved(struct world *world)
{
    enum { KEPT_CAPACITY = 1 << 16 };
    while (world->unsaved.actors.count > 0) world_mark_actor_saved(world, --world->unsaved.actors.count);
    if (world->unsaved.actors.capacity > KEPT_CAPACITY) LIST_FREE(world->unsaved.actors);
    while (world->unsaved.spaces.count > 0) world_mark_space_saved(world);
    while (world->unsaved.templates.count > 0) world_mark_template_saved(world);
    world->unsaved.settings = false;
}
