#include "sim/world.h"

#include "base/memory.h"
#include "sim/roster.h"

void world_create(struct world **world, uint64_t epoch)
{
    *world = memory_allocate(sizeof **world);
    settings_init(&(*world)->settings);
    scan_schedule_set_interval(&(*world)->schedule, (*world)->settings.scan_interval_ms);
    event_log_init(&(*world)->log, epoch, 1);
    (*world)->unsaved.settings = true;
}

void world_destroy(struct world *world)
{
    if (!world) return;
    LIST_EACH (actor, world->slots) roster_destroy_actor(world, *actor);
    LIST_EACH (actor, world->agenda.removed) roster_destroy_actor(world, *actor);
    MAP_EACH (struct space, space, world->spaces) space_destroy(space);

    LIST_FREE(world->slots);
    LIST_FREE(world->free_slots);
    map_free(&world->actors);
    map_free(&world->spaces);
    map_free_all(&world->parties);
    map_free_all(&world->retinues);
    names_free(&world->names);
    settings_free(&world->settings);

    scan_schedule_free(&world->schedule);
    LIST_FREE(world->timers.heap);
    agenda_free(&world->agenda);
    event_log_free(&world->log);
    LIST_FREE(world->unsaved.slots);
    LIST_FREE(world->unsaved.spaces);

    scan_free(&world->scan);
    last_blows_free(&world->last_blows);
    LIST_FREE(world->found);
    LIST_FREE(world->named);
    LIST_FREE(world->noticed);
    LIST_FREE(world->lost);
    buffer_free(&world->scratch);
    free(world);
}

void world_emit(struct world *world, const struct actor *actor, struct event *event)
{
    event->time_ms = world->now_ms;
    event->actor = actor->id;
    event->space = actor->space;
    event->authority = actor->authority;
    event_log_append(&world->log, event);
    if (!world->tally) return;
    world->tally->events[event->type]++;
    if (event->type == EVENT_ACTION) world->tally->decisions[event->action]++;
}

void world_note_space_unsaved(struct world *world, struct space *space)
{
    if (!space->unsaved) LIST_PUSH(world->unsaved.spaces, space);
    space->unsaved = true;
}

void world_mark_saved(struct world *world)
{
    struct unsaved *unsaved = &world->unsaved;
    LIST_EACH (slot, unsaved->slots)
        if (world->slots.items[*slot]) world->slots.items[*slot]->filing.unsaved = 0;
    LIST_EACH (space, unsaved->spaces) {
        (*space)->unsaved = (*space)->boxes_unsaved = false;
        space_retire_if_unused(world, *space);
    }
    unsaved->slots.count = unsaved->spaces.count = 0;
    unsaved->settings = false;
}
