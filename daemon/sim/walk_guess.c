#include "sim/walk_guess.h"

#include "base/thread_pool.h"
#include "rules/ability.h"
#include "rules/day.h"
#include "rules/routine.h"
#include "sim/walk_approach.h"
#include "sim/walk_travel.h"

/* In metres as the crow flies, which is about what a path costs. A shorter one is mostly a straight line, and
 * no harder to find than to guess; and less in all is found before another thread has woken. */
#define LEAST_SPAN 10
#define LEAST_TOTAL_SPAN 1000

#define FEWEST_STEERINGS 8

/* The further ahead, the more happens meanwhile to spoil a guess. */
#define LONGEST_FORESIGHT_MS 500

static double span_of(const struct world *world, const struct guess *guess)
{
    return vec3_span(guess->from, guess->to) / world_metres(world, 1);
}

static bool may_need_path(const struct actor *npc)
{
    return !npc->is_removed && actor_has_memory(npc, MEMORY_WALK) && early_paths_serve(npc->space);
}

static bool is_in_own_space(const struct actor *npc, const struct routine_entry *entry)
{
    return entry && strcmp(routine_space(npc, entry), npc->space->id) == 0;
}

static int compare_npcs(const void *first, const void *second)
{
    const struct guess *a = first;
    const struct guess *b = second;
    return COMPARE((uintptr_t)a->npc, (uintptr_t)b->npc);
}

static const struct early_path *foreseen_path(const struct early_paths *early, struct actor *npc,
                                              int64_t now_ms)
{
    const struct guesses *coming = &early->coming;
    if (now_ms > early->foreseen_until_ms || coming->list.count == 0) return NULL;
    const struct guess *guess = bsearch(&(struct guess){.npc = npc}, coming->list.items, coming->list.count,
                                        sizeof *guess, compare_npcs);
    return guess ? &coming->paths.items[guess - coming->list.items] : NULL;
}

/* Finding the paths. */

struct finding {
    struct world *world;
    const struct guess *guesses;
};

static bool find_ends(void *context, uint32_t index, struct ground *ground, struct early_path *path)
{
    const struct finding *finding = context;
    const struct guess *guess = &finding->guesses[index];
    struct actor *npc = guess->npc;
    struct walker walker = {finding->world, npc, guess->from, .own_ground = ground,
                            .own_points = &path->points};
    if (!walker_place(&walker)) return false;
    struct destination to = guess->quarry ? approach_find_end(&walker, guess->quarry, actor_reach(npc),
                                                              actor_number(npc, ACTOR_RUN_SPEED))
                                          : travel_find_end(&walker, guess->to);
    path->from = walker.here;
    path->to = to.place;
    return routes_may_be_direct(npc->space, &path->from, &path->to);
}

/* Drops the guesses if they are not worth it. */
static void find_paths(struct world *world, struct guesses *guesses)
{
    double total_span = 0;
    LIST_EACH (guess, guesses->list) total_span += span_of(world, guess);
    if (total_span < LEAST_TOTAL_SPAN) {
        guesses->list.count = 0;
        return;
    }
    early_path_list_reset(&guesses->paths, guesses->list.count);
    for (uint32_t i = 0; i < guesses->list.count; i++)
        guesses->paths.items[i].space = guesses->list.items[i].npc->space;
    early_paths_find(&world->early_paths, &guesses->paths, find_ends,
                     &(struct finding){world, guesses->list.items});
}

/* The steerings of this instant. These follow the common cases of walk_steer.c, and need not be right. */

static bool keeps_routine_here(const struct actor *npc)
{
    return actor_has_routine(npc) && action_is_idle(npc->state.action) && !routine_of(npc)->is_interrupted &&
           is_in_own_space(npc, routine_begun(npc));
}

static bool guess_goal(struct guess *guess)
{
    const struct actor *npc = guess->npc;
    const struct actor *target = npc->state.target;
    enum action action = npc->state.action;
    bool seeks = action == ACTION_RETURN || action == ACTION_SEARCH || action == ACTION_INVESTIGATE;
    if (action == ACTION_FIGHT && target && target->space == npc->space) guess->quarry = target;

    if (guess->quarry)
        guess->to = actor_position(guess->quarry);
    else if (action == ACTION_RETURN && npc->state.reason != REASON_GOING_BACK)
        guess->to = actor_home(npc);
    else if (seeks && actor_has_memory(npc, MEMORY_SEARCH))
        guess->to = actor_search_point(npc);
    else if (keeps_routine_here(npc))
        guess->to = routine_of(npc)->point;
    else
        return false;
    return true;
}

static bool will_plan(struct world *world, const struct guess *guess)
{
    struct actor *npc = guess->npc;
    bool must_plan = npc->duties & DUTY_PLAN || walker_lacks_path(npc);
    if (!guess->quarry) return must_plan || !vec3_equal(walk_of(npc)->goal, guess->to);
    return approach_is_due(&(struct walker){world, npc, guess->from, .must_plan = must_plan}, guess->quarry,
                           actor_reach(npc), actor_number(npc, ACTOR_RUN_SPEED));
}

static void guess_present(struct world *world)
{
    struct early_paths *early = &world->early_paths;
    const actor_list *steers = &world->agenda.steers;
    early->present.list.count = early->guesses_used = 0;
    early->steerings_seen = world->agenda.steers_done;
    while (early->steerings_seen < steers->count && early->present.list.count < early_paths_batch_size()) {
        thread_pool_yield();
        struct actor *npc = steers->items[early->steerings_seen++];
        if (!may_need_path(npc) || !actor_is_in_action(npc) || foreseen_path(early, npc, world->now_ms))
            continue;
        struct guess guess = {npc, .from = actor_position(npc)};
        if (guess_goal(&guess) && span_of(world, &guess) >= LEAST_SPAN && will_plan(world, &guess))
            LIST_PUSH(early->present.list, guess);
    }
    find_paths(world, &early->present);
}

static const struct early_path *present_path(struct world *world, const struct actor *npc)
{
    struct early_paths *early = &world->early_paths;
    uint32_t next = world->agenda.steers_done;
    if (next == 0) early->steerings_seen = early->present.list.count = 0;
    if (next >= early->steerings_seen && world->agenda.steers.count - next >= FEWEST_STEERINGS &&
        thread_pool_has_room())
        guess_present(world);
    bool has_guess = early->guesses_used < early->present.list.count &&
                     early->present.list.items[early->guesses_used].npc == npc;
    return has_guess ? &early->present.paths.items[early->guesses_used++] : NULL;
}

/* The activities that are about to begin. */

/* Right unless it turns a corner first. */
static struct vec3 position_at(const struct actor *npc, int64_t ms)
{
    if (!actor_is_moving(npc)) return actor_position(npc);
    struct stride stride = *(const struct stride *)actor_recall(npc, MEMORY_STRIDE);
    stride.now_ms = &ms;
    return stride_position(&stride);
}

static void guess_activity(struct world *world, struct actor *npc)
{
    if (!actor_has_routine(npc) || !may_need_path(npc)) return;
    int64_t check_ms = routine_next_check_ms(npc, &world->settings, world->now_ms);
    if (check_ms > world->early_paths.foreseen_until_ms) return;
    const struct routine_entry *due = routine_due(npc, day_time(&world->settings, check_ms));
    if (due == routine_begun(npc) || !is_in_own_space(npc, due) || !routine_is_free(npc)) return;
    struct guess guess = {npc, position_at(npc, check_ms), .to = routine_centre(npc, due)};
    if (span_of(world, &guess) >= LEAST_SPAN) LIST_PUSH(world->early_paths.coming.list, guess);
}

/* Visits the timers from that place in the heap down, as far as they run out in time. */
static void guess_activities(struct world *world, size_t place)
{
    const struct early_paths *early = &world->early_paths;
    if (place >= world->timers.count || world->timers.items[place].at_ms > early->foreseen_until_ms ||
        early->coming.list.count >= 2 * early_paths_batch_size())
        return;
    thread_pool_yield();
    guess_activity(world, world->timers.items[place].actor);
    guess_activities(world, 2 * place + 1);
    guess_activities(world, 2 * place + 2);
}

/* Checks are spread evenly over their period, so this looks as far ahead as should fill a batch. */
static void guess_coming(struct world *world, int64_t period_ms)
{
    struct early_paths *early = &world->early_paths;
    int64_t foresight_ms = period_ms * early_paths_batch_size() / (world->timers.count + 1);
    early->foreseen_until_ms = world->now_ms + MIN(foresight_ms + 1, LONGEST_FORESIGHT_MS);
    early->coming.list.count = 0;
    guess_activities(world, 0);
    LIST_SORT(early->coming.list, compare_npcs);
    find_paths(world, &early->coming);
}

static bool sets_out_on_routine(const struct world *world, const struct actor *npc)
{
    return npc->duties & DUTY_PLAN && !npc->is_removed && actor_has_memory(npc, MEMORY_ROUTINE) &&
           !routine_of(npc)->has_arrived && routine_of(npc)->rest_ms == world->now_ms;
}

/* One who sets out is the sign that others may. */
static const struct early_path *routine_path(struct world *world, struct actor *npc)
{
    struct early_paths *early = &world->early_paths;
    if (world->now_ms > early->foreseen_until_ms && thread_pool_has_room())
        guess_coming(world, routine_next_check_ms(npc, &world->settings, world->now_ms) - world->now_ms);
    return foreseen_path(early, npc, world->now_ms);
}

const struct early_path *guess_next_path(struct world *world)
{
    if (thread_pool_width() == 1) return NULL;
    struct actor *npc = world->agenda.steers.items[world->agenda.steers_done];
    const struct early_path *path = present_path(world, npc);
    return path || !sets_out_on_routine(world, npc) ? path : routine_path(world, npc);
}
