#include "sim/routines.h"

#include "rules/action.h"
#include "rules/day.h"
#include "rules/routine.h"
#include "sim/mind.h"
#include "sim/terrain.h"
#include "sim/walk_path.h"

#define REST_AFTER_FLIGHT_MS 10000
#define REST_AFTER_WAKING_MS 15000
#define LONGEST_WANDER_MS 30000

static struct routine_state *revise(struct world *world, struct actor *npc)
{
    return mind_revise(world, npc, MEMORY_ROUTINE);
}

static void set_home(struct world *world, struct actor *npc, const char *space, struct vec3 home)
{
    struct routine_state *state = revise(world, npc);
    memcpy(state->home_space, space, strlen(space) + 1);
    state->home = home;
    state->entry = 0;
}

static void remember_home(struct world *world, struct actor *npc)
{
    struct routine_home home = routine_home(npc);
    set_home(world, npc, home.space, home.point);
}

static void set_sleep(struct world *world, struct actor *npc, bool sleeps)
{
    mind_set_moment(world, npc, MEMORY_DOZING, sleeps ? world->now_ms : NEVER);
    space_retag(npc);
    agenda_prompt(&world->agenda, npc);
    if (sleeps)
        world_emit(world, npc, &(struct event){.type = EVENT_FELL_ASLEEP});
    else if (!actor_is_asleep(npc))
        world_emit(world, npc, &(struct event){.type = EVENT_WOKE, .reason = REASON_ROUTINE});
}

static void set_out(struct world *world, struct actor *npc)
{
    if (actor_is_walker(npc)) agenda_plan(&world->agenda, npc);
}

static void announce(struct world *world, struct actor *npc, const struct routine_entry *entry,
                     bool is_resumed)
{
    struct routine_state *state = revise(world, npc);
    const char *space = routine_space(npc, entry);
    state->is_interrupted = state->has_arrived = state->has_lingered = false;
    state->rest_ms = world->now_ms;
    struct event event = {.type = EVENT_ACTIVITY,
                          .activity = entry->activity,
                          .point = state->point,
                          .to_space = strcmp(space, npc->space->id) == 0 ? NULL : space,
                          .resumed = is_resumed};
    world_emit(world, npc, &event);
    set_out(world, npc);
}

static void begin(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    struct routine_state *state = revise(world, npc);
    state->entry =
        (double)(entry - (const struct routine_entry *)actor_list_of(npc, ACTOR_ROUTINE)->items + 1);
    state->leg = 0;
    state->point = routine_centre(npc, entry);
    state->has_post = false;
    announce(world, npc, entry, false);
}

static void resume(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    struct routine_state *state = revise(world, npc);
    state->has_post &= !routine_roams(entry) && vec3_equal(state->post, state->point);
    announce(world, npc, entry, true);
}

static void head_for(struct world *world, struct actor *npc, struct vec3 point)
{
    struct routine_state *state = revise(world, npc);
    state->point = point;
    state->has_lingered = false;
    state->rest_ms = world->now_ms;
    if (!actor_is_walker(npc))
        world_emit(world, npc, &(struct event){.type = EVENT_WAYPOINT, .point = point});
    set_out(world, npc);
}

static void patrol_on(struct world *world, struct actor *npc, const struct item_list *patrol)
{
    if (patrol->count < 2) return;
    uint32_t leg = ((uint32_t)routine_of(npc)->leg + 1) % patrol->count;
    revise(world, npc)->leg = leg;
    head_for(world, npc, ((const struct patrol_point *)patrol->items)[leg].point);
}

static struct vec3 short_of_walls(struct world *world, struct space *space, struct vec3 centre,
                                  struct vec3 point)
{
    struct place start;
    struct place end;
    if (!space->level || !ground_locate(space_ground(world, space), centre, INFINITY, &start)) return point;
    ground_go_straight(space_ground(world, space), &start, point, &end);
    return walk_round(world, end.point);
}

static void wander_off(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    struct vec3 point = routine_wander_point(npc, &world->settings, world->now_ms);
    head_for(world, npc, short_of_walls(world, npc->space, routine_centre(npc, entry), point));
}

/* npcd does not know where the game can take it, so its point may be in a house or a lake. Setting out ends
 * a rest, so that is how long it has been on its way. */
static bool wanders_in_vain(const struct world *world, const struct actor *npc,
                            const struct routine_entry *entry)
{
    return entry->wander > 0 && !actor_is_walker(npc) &&
           strcmp(routine_space(npc, entry), npc->space->id) == 0 &&
           world->now_ms - routine_of(npc)->rest_ms >= LONGEST_WANDER_MS;
}

static void wander_on(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    if (routine_of(npc)->has_lingered) {
        wander_off(world, npc, entry);
        return;
    }
    struct routine_state *state = revise(world, npc);
    state->has_lingered = true;
    state->rest_ms = world->now_ms + routine_linger_ms(npc, &world->settings, world->now_ms);
}

static void arrive(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    struct routine_state *state = revise(world, npc);
    state->has_arrived = true;
    if (!routine_roams(entry)) {
        state->has_post = true;
        state->post = state->point;
    }
    if (actor_is_walker(npc)) world_emit(world, npc, &(struct event){.type = EVENT_ARRIVED, .target = ""});
}

/* Step 4. */
static void carry_on(struct world *world, struct actor *npc, const struct routine_entry *entry)
{
    if (!routine_has_got_near(npc, &world->settings)) {
        if (wanders_in_vain(world, npc, entry)) wander_off(world, npc, entry);
        return;
    }
    bool is_there = routine_is_there(npc, &world->settings);
    if (is_there && !routine_of(npc)->has_arrived) arrive(world, npc, entry);
    if (world->now_ms < routine_of(npc)->rest_ms) return;

    if (entry->patrol)
        patrol_on(world, npc, entry->patrol);
    else if (is_there && entry->wander > 0)
        wander_on(world, npc, entry);
    else if (is_there && entry->asleep && !actor_has_memory(npc, MEMORY_DOZING))
        set_sleep(world, npc, true);
}

void routines_check(struct world *world, struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_ROUTINE)) remember_home(world, npc);
    const struct routine_entry *due = routine_due(npc, day_time(&world->settings, world->now_ms));
    bool is_new = due != routine_begun(npc);

    if (actor_has_memory(npc, MEMORY_DOZING) && (is_new || !routine_is_there(npc, &world->settings)))
        set_sleep(world, npc, false);
    bool is_interrupted = routine_of(npc)->is_interrupted;
    if (!routine_is_free(npc)) {
        if (!is_interrupted) revise(world, npc)->is_interrupted = true;
        return;
    }
    if (is_interrupted && world->now_ms < routine_of(npc)->rest_ms) return;

    if (is_new)
        begin(world, npc, due);
    else if (is_interrupted)
        resume(world, npc, due);
    carry_on(world, npc, due);
}

void routines_note_decision(struct world *world, struct actor *npc, enum action action)
{
    if (npc->state.action == ACTION_FLEE && action != ACTION_FLEE)
        revise(world, npc)->rest_ms = world->now_ms + REST_AFTER_FLIGHT_MS;
    /* A way may have opened while it stood. */
    if (npc->state.action == ACTION_CUSTOM && action != ACTION_CUSTOM) set_out(world, npc);
    if (action_is_idle(action) || (routine_of(npc)->is_interrupted && routine_of(npc)->has_post)) return;

    struct routine_state *state = revise(world, npc);
    /* A wanderer's pause does not keep it from resuming. */
    if (!state->is_interrupted) state->rest_ms = 0;
    if (!state->has_post) state->post = actor_position(npc);
    state->is_interrupted = state->has_post = true;
}

void routines_disturb(struct world *world, struct actor *npc)
{
    mind_forget(world, npc, MEMORY_DOZING);
    struct routine_state *state = revise(world, npc);
    state->is_interrupted = true;
    state->rest_ms = world->now_ms + REST_AFTER_WAKING_MS;
}

void routines_note_change(struct world *world, struct actor *actor)
{
    if (!actor_has_memory(actor, MEMORY_ROUTINE)) return;
    if (actor_has_routine(actor)) {
        revise(world, actor)->entry = 0;
        return;
    }
    mind_forget(world, actor, MEMORY_ROUTINE);
    if (actor_has_memory(actor, MEMORY_DOZING)) set_sleep(world, actor, false);
    set_out(world, actor);
}

void routines_note_home(struct world *world, struct actor *actor)
{
    if (actor_has_memory(actor, MEMORY_ROUTINE) && !vec3_equal(actor->home, routine_of(actor)->home))
        set_home(world, actor, actor->space->id, actor->home);
}

void routines_drop_post(struct world *world, struct actor *actor)
{
    if (!actor_has_memory(actor, MEMORY_ROUTINE)) return;
    struct routine_state *state = revise(world, actor);
    state->has_post = state->has_arrived = false;
}
