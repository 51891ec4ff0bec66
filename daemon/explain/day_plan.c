#include "explain/day_plan.h"

#include "explain/overlay.h"
#include "rules/day.h"
#include "sim/fields.h"

const char *const stage_names[] = {
    [STAGE_ASLEEP] = "asleep", [STAGE_INTERRUPTED] = "interrupted", [STAGE_RESTING] = "resting",
    [STAGE_DUE] = "due",       [STAGE_RESUMING] = "resuming",       [STAGE_THERE] = "there",
    [STAGE_NO_WAY] = "no_way", [STAGE_ON_ITS_WAY] = "on_its_way",
};

static bool has_no_way(const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    if (!actor_is_walker(npc)) return false;
    if (walk_of(npc)->purpose == PURPOSE_ROUTINE) return walk_of(npc)->is_blocked;
    return strcmp(plan->space, npc->space->id) != 0;
}

/* In the order of a check; see sim/routines.c. */
static enum routine_stage find_stage(const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    const struct world *world = plan->scan->world;
    const struct routine_state *state = routine_of(npc);
    if (actor_has_memory(npc, MEMORY_DOZING)) return STAGE_ASLEEP;
    if (!routine_is_free(npc)) return STAGE_INTERRUPTED;
    if (state->is_interrupted && world->now_ms < state->rest_ms) return STAGE_RESTING;
    if (plan->due != routine_begun(npc)) return STAGE_DUE;
    if (state->is_interrupted) return STAGE_RESUMING;
    if (routine_is_there(npc, &world->settings)) return STAGE_THERE;
    return has_no_way(plan) ? STAGE_NO_WAY : STAGE_ON_ITS_WAY;
}

/* How much of the game's day is to pass before the entry next begins. */
static int64_t time_until(const struct routine_entry *entry, int64_t time)
{
    return entry->from_time - time + (entry->from_time <= time ? DAY_MS : 0);
}

/* When the clock, which is running, has gone on by that much. */
static int64_t world_time_after(const struct world *world, int64_t day_ms)
{
    int64_t length_ms = world->settings.day_length_ms;
    int64_t passed_ms = (world->now_ms - world->settings.day.set_ms) % length_ms;
    int64_t goal = passed_ms * DAY_MS / length_ms + day_ms;
    return world->now_ms - passed_ms + (goal * length_ms + DAY_MS - 1) / DAY_MS;
}

struct day_plan day_plan_of(const struct scan *scan)
{
    const struct world *world = scan->world;
    const struct settings *settings = &world->settings;
    int64_t time = day_time(settings, world->now_ms);
    struct day_plan plan = {
        scan, .hour = day_hour(settings, world->now_ms), .due = routine_due(scan->npc, time),
        .check_ms = routine_next_check_ms(scan->npc, settings, world->now_ms), .next_ms = NEVER};
    plan.space = routine_space(scan->npc, plan.due);
    plan.point = plan.due == routine_begun(scan->npc) ? routine_of(scan->npc)->point
                                                      : routine_centre(scan->npc, plan.due);
    plan.stage = find_stage(&plan);
    ITEMS_EACH (struct routine_entry, entry, actor_list_of(scan->npc, ACTOR_ROUTINE))
        if (entry != plan.due && (!plan.next || time_until(entry, time) < time_until(plan.next, time)))
            plan.next = entry;
    if (!plan.next || settings->day_length_ms == 0) return plan;
    int64_t check_ms =
        routine_next_check_ms(scan->npc, settings, world_time_after(world, time_until(plan.next, time)) - 1);
    if (routine_due(scan->npc, day_time(settings, check_ms)) == plan.next) plan.next_ms = check_ms;
    return plan;
}

bool day_plan_is_overtaken(const struct day_plan *plan)
{
    return routine_due(plan->scan->npc, day_time(&plan->scan->world->settings, plan->check_ms)) != plan->due;
}

bool day_plan_wakes(const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    const struct settings *settings = &plan->scan->world->settings;
    return routine_due(npc, day_time(settings, plan->check_ms)) != routine_begun(npc) ||
           !routine_is_there(npc, settings);
}

static struct remedy remedy_for_sleep(const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    const struct routine_entry *waking = NULL;
    if (day_plan_wakes(plan) || actor_is_put_to_sleep(npc)) return (struct remedy){0};
    int64_t time = plan->due->from_time;
    ITEMS_EACH (struct routine_entry, entry, actor_list_of(npc, ACTOR_ROUTINE))
        if (!entry->asleep && (!waking || time_until(entry, time) < time_until(waking, time))) waking = entry;
    if (!waking) return (struct remedy){0};

    /* The entry may be so short that the check comes after it. */
    struct settings then = plan->scan->world->settings;
    then.day = (struct day_setting){waking->from_time, plan->scan->world->now_ms};
    bool wakes = !routine_due(npc, day_time(&then, plan->check_ms))->asleep;
    return (struct remedy){wakes, .has_hour = true, .hour = waking->from};
}

static struct remedy remedy_for_interruption(const struct day_plan *plan, struct arena *arena)
{
    struct overlay npc;
    overlay_init(&npc, plan->scan->npc);
    union cell *cells = npc.stats.cells;
    cells[ACTOR_SUSPENDED].flag = cells[ACTOR_INCAPACITATED].flag = false;
    if (actor_is_put_to_sleep(&npc.actor)) cells[ACTOR_ASLEEP].flag = false;
    if (routine_follows_player(&npc.actor)) overlay_stop_following(&npc);
    actor_derive(&npc.actor, &plan->scan->world->settings);
    return (struct remedy){routine_is_free(&npc.actor), .npc = overlay_changes(&npc, arena)};
}

static struct remedy remedy_for_distance(const struct day_plan *plan, struct arena *arena)
{
    const struct actor *npc = plan->scan->npc;
    struct field_mask fields = mask_of(ACTOR_POSITION);
    if (strcmp(plan->space, npc->space->id) != 0) fields = mask_with(fields, ACTOR_SPACE);
    union value *values = arena_allocate(arena, 2, sizeof *values);
    union value *value = values;
    MASK_EACH (field, fields)
        *value++ =
            field == ACTOR_SPACE ? (union value){.name = plan->space} : (union value){.vector = plan->point};
    return (struct remedy){!actor_is_walker(npc), .npc = {npc->id, .fields = {fields, values}}};
}

struct remedy remedy_for_routine(const struct day_plan *plan, struct arena *arena)
{
    switch (plan->stage) {
    case STAGE_ASLEEP: return remedy_for_sleep(plan);
    case STAGE_INTERRUPTED: return remedy_for_interruption(plan, arena);
    case STAGE_ON_ITS_WAY: return remedy_for_distance(plan, arena);
    default: return (struct remedy){0};
    }
}
