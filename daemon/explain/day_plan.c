#include "explain/day_plan.h"

#include "rules/day.h"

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

static void find_place(struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    const struct routine_entry *due = plan->due;
    bool has_checked = actor_has_memory(npc, MEMORY_ROUTINE);
    plan->space = has_checked || *due->space ? routine_space(npc, due) : npc->space->id;
    if (due == routine_begun(npc))
        plan->point = routine_of(npc)->point;
    else
        plan->point =
            has_checked || due->patrol || item_has(due, ROUTINE_AT) ? routine_centre(npc, due) : npc->home;
}

struct day_plan day_plan_of(const struct scan *scan)
{
    const struct world *world = scan->world;
    const struct settings *settings = &world->settings;
    int64_t time = day_time(settings, world->now_ms);
    struct day_plan plan = {
        scan, .hour = day_hour(settings, world->now_ms), .due = routine_due(scan->npc, time),
        .check_ms = routine_next_check_ms(scan->npc, settings, world->now_ms), .next_ms = NEVER};
    find_place(&plan);
    plan.stage = find_stage(&plan);
    ITEMS_EACH (struct routine_entry, entry, actor_list_of(scan->npc, ACTOR_ROUTINE))
        if (entry != plan.due && (!plan.next || time_until(entry, time) < time_until(plan.next, time)))
            plan.next = entry;
    if (plan.next && settings->day_length_ms > 0)
        plan.next_ms = routine_next_check_ms(scan->npc, settings,
                                             world_time_after(world, time_until(plan.next, time)) - 1);
    return plan;
}

struct remedy remedy_for_sleep(const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    const struct routine_entry *waking = NULL;
    if (plan->stage != STAGE_ASLEEP || plan->due != routine_begun(npc) || actor_is_put_to_sleep(npc))
        return (struct remedy){0};
    int64_t time = plan->due->from_time;
    ITEMS_EACH (struct routine_entry, entry, actor_list_of(npc, ACTOR_ROUTINE))
        if (!entry->asleep && (!waking || time_until(entry, time) < time_until(waking, time))) waking = entry;
    return waking ? (struct remedy){true, .has_hour = true, .hour = waking->from} : (struct remedy){0};
}
