#include "sim/walk_steer.h"

#include "rules/ability.h"
#include "rules/routine.h"
#include "sim/mind.h"
#include "sim/walk_approach.h"
#include "sim/walk_changes.h"
#include "sim/walk_crowd.h"
#include "sim/walk_flee.h"
#include "sim/walk_gait.h"
#include "sim/walk_trail.h"
#include "sim/walk_travel.h"

/* In metres. */
#define SPEAKING_RANGE 1.9
#define HEEL_RANGE 3 /* a follower stops within this, sets out beyond the next, and runs beyond the last */
#define LAG_RANGE 4
#define RUNNING_RANGE 8
#define HURRY_RANGE 15 /* from its home, after a fight or a flight */
#define SEARCH_RADIUS 6
#define INVESTIGATE_RADIUS 2.5

#define LOOK_PAUSE_MS 1500
#define REST_MS 5000
#define REST_AFTER_FLIGHT_MS 10000

static double stroll(const struct walker *walker)
{
    return actor_number(walker->npc, ACTOR_SPEED);
}

static double run(const struct walker *walker)
{
    return actor_number(walker->npc, ACTOR_RUN_SPEED);
}

static void fight(struct walker *walker, const struct actor *target)
{
    const struct actor *npc = walker->npc;
    const struct ability *main = ability_main(npc);
    double reach = actor_reach(npc);
    double least = main ? main->min_range : 0;
    bool is_ranged = main ? least > 0 || !ability_is_melee(main, npc, &walker->world->settings)
                          : actor_flag(npc, ACTOR_RANGED);
    if (is_ranged && flee_keep_range(walker, target, reach, least)) return;
    if (approach(walker, target, reach, run(walker))) gait_stand_facing(walker, actor_position(target));
}

static void accost(struct walker *walker, const struct actor *target)
{
    if (approach(walker, target, walker_metres(walker, SPEAKING_RANGE), run(walker)))
        gait_stand_facing(walker, actor_position(target));
}

/* It arrives anew only once the other has really got away. */
static void note_arrival(struct walker *walker, const struct actor *culprit)
{
    struct actor *npc = walker->npc;
    double range = walker_metres(walker, SPEAKING_RANGE);
    bool had_arrived = walk_of(npc)->has_arrived;
    bool has_arrived = culprit && culprit->space == npc->space &&
                       (had_arrived ? vec3_span(walker->position, actor_position(culprit)) <= 2 * range
                                    : approach_is_within(walker, culprit, range));
    if (has_arrived == had_arrived) return;
    ((struct walk *)mind_revise(walker->world, npc, MEMORY_WALK))->has_arrived = has_arrived;
    if (has_arrived)
        world_emit(walker->world, npc, &(struct event){.type = EVENT_ARRIVED, .target = culprit->id});
}

static void report_to(struct walker *walker, struct actor *guard)
{
    accost(walker, guard);
    if (!walk_has_no_path(walker->npc, guard) || actor_is_moving(walker->npc)) return;
    struct given_up *given_up = mind_remember(walker->world, walker->npc, MEMORY_GIVEN_UP, guard);
    *given_up =
        (struct given_up){given_up->actor, walker->world->now_ms, actor_position(guard), FAILURE_NO_PATH};
}

static struct vec3 last_seen(const struct actor *npc, const struct actor *other)
{
    const struct opponent *opponent = actor_find_opponent(npc, other);
    if (opponent) return opponent->seen_at;
    return actor_has_memory(npc, MEMORY_CHASE) ? chase_of(npc)->seen_at : actor_position(other);
}

/* Has it try some place near the point. The first lies ahead, where one who ran would have gone. */
static void look_about(struct walker *walker, struct vec3 point, double radius)
{
    enum { TRIES = 4 };
    struct ground *ground = walker_ground(walker);
    bool is_first = walk_of(walker->npc)->purpose == PURPOSE_VISIT;
    bool is_blocked = walk_of(walker->npc)->is_blocked;
    struct vec3 centre = vec3_span(walker->position, point) <= 2 * radius ? point : walker->position;
    gait_note(walker, PURPOSE_LOOK_ABOUT, NULL, point, is_blocked);
    for (unsigned i = 0; i < TRIES && walker_place(walker); i++) {
        struct vec3 direction = walker_any_direction(walker, i);
        if (is_first && i == 0)
            direction = walk_heading(walker->world, centre, vec3_plus(centre, walker->npc->facing, radius),
                                     direction);
        struct place place;
        if (!ground_locate(ground, vec3_plus(centre, direction, radius / (1 + i / 2.0)), radius / 2,
                           &place) ||
            place.island != walker->here.island || !leash_allows(walker->npc, place.point))
            continue;
        ground_path(ground, &walker->here, &place, walker_points(walker));
        if (routes_length(walker_points(walker)) > 3 * radius) continue;
        gait_set_out(walker, stroll(walker), LEG_LAST);
        return;
    }
    gait_stand(walker, walker_any_direction(walker, 0));
}

static void search_at(struct walker *walker, struct vec3 point, double speed, double radius)
{
    const struct actor *npc = walker->npc;
    const struct walk *walk = walk_of(npc);
    if (!walker->must_plan && !actor_is_moving(npc) && walk_has_ended(npc, point) &&
        walker->world->now_ms - MAX(walk->stopped_ms, walk->planned_ms) >= LOOK_PAUSE_MS)
        look_about(walker, point, walker_metres(walker, radius));
    else
        travel_to(walker, point, speed, PURPOSE_VISIT);
}

/* Whether a fight or a flight has left it where it is, or it is on its way home from one. */
static bool is_astray(const struct actor *npc)
{
    const struct walk *walk = walk_of(npc);
    if (actor_has_routine(npc) || actor_follows(npc)) return false;
    if (walk->purpose == PURPOSE_GO_BACK) return actor_is_moving(npc) && vec3_equal(walk->goal, npc->home);
    return walk->purpose == PURPOSE_FLEE || walk->purpose == PURPOSE_APPROACH ||
           walk->purpose == PURPOSE_BACK_OFF;
}

static void investigate(struct walker *walker)
{
    struct actor *npc = walker->npc;
    /* Or it would come back to this spot, and stay there for good. */
    if (actor_has_memory(npc, MEMORY_LEAD) && is_astray(npc))
        ((struct lead *)mind_revise(walker->world, npc, MEMORY_LEAD))->post = npc->home;
    search_at(walker, actor_search_point(npc),
              npc->state.reason == REASON_CALL_FOR_HELP ? run(walker) : stroll(walker), INVESTIGATE_RADIUS);
}

static void search(struct walker *walker)
{
    const struct actor *target = trail_target(walker->world, walker->npc);
    if (!target || target->space == walker->npc->space ||
        !travel_abroad(walker, target->space->id, actor_position(target), run(walker), PURPOSE_VISIT))
        search_at(walker, actor_search_point(walker->npc), run(walker), SEARCH_RADIUS);
}

static bool go_home_from_abroad(struct walker *walker)
{
    if (!actor_has_memory(walker->npc, MEMORY_ABROAD) || actor_has_memory(walker->npc, MEMORY_ROUTINE))
        return false;
    struct abroad abroad = *(const struct abroad *)actor_recall(walker->npc, MEMORY_ABROAD);
    return travel_abroad(walker, abroad.space, abroad.home, stroll(walker), PURPOSE_GO_BACK);
}

static void go_back(struct walker *walker)
{
    const struct actor *npc = walker->npc;
    if (npc->state.reason != REASON_GOING_BACK)
        travel_to(walker, actor_home(npc), run(walker), PURPOSE_GO_BACK);
    else if (!go_home_from_abroad(walker))
        travel_to(walker, actor_search_point(npc), stroll(walker), PURPOSE_GO_BACK);
}

/* Returns whether that is taking it anywhere. */
static bool follow(struct walker *walker, const struct actor *leader)
{
    const struct actor *npc = walker->npc;
    struct vec3 there = actor_position(leader);
    if (leader->space != npc->space)
        return travel_abroad(walker, leader->space->id, there, run(walker), PURPOSE_VISIT);
    double span = vec3_span(walker->position, there);
    bool is_moving = actor_is_moving(npc);
    if (!is_moving && approach_is_within(walker, leader, walker_metres(walker, LAG_RANGE))) return false;
    bool is_running = is_moving && walk_of(npc)->speed > stroll(walker);
    bool runs = is_running || span > walker_metres(walker, RUNNING_RANGE);
    return !approach(walker, leader, walker_metres(walker, HEEL_RANGE), runs ? run(walker) : stroll(walker));
}

/* The rules let it think of other things before it is quite back. */
static bool finish_going_back(struct walker *walker)
{
    const struct walk *walk = walk_of(walker->npc);
    if (walk->purpose != PURPOSE_GO_BACK || walk->leg == LEG_ASIDE) return false;
    if (!actor_is_moving(walker->npc) && !walker->must_plan) return false;
    double speed = walk->speed == run(walker) ? run(walker) : stroll(walker);
    travel_to(walker, walk->goal, speed, PURPOSE_GO_BACK);
    return true;
}

/* No rule calls home one who has won a fight or got away, but it has no business where that has left it. */
static bool drift_home(struct walker *walker)
{
    const struct actor *npc = walker->npc;
    const struct walk *walk = walk_of(npc);
    int64_t rest_ms = walk->purpose == PURPOSE_FLEE ? REST_AFTER_FLIGHT_MS : REST_MS;
    if (walk->purpose == PURPOSE_NONE || walk->purpose == PURPOSE_GO_BACK || actor_is_moving(npc) ||
        actor_has_player_ally(npc) || npc->state.action == ACTION_GREET ||
        walker->world->now_ms - walk->stopped_ms < rest_ms)
        return false;
    bool hurries = vec3_span(walker->position, npc->home) > walker_metres(walker, HURRY_RANGE);
    travel_to(walker, npc->home, hurries ? run(walker) : stroll(walker), PURPOSE_GO_BACK);
    return true;
}

/* So that where it stops is not taken for the end of its way. */
static void break_off(struct walker *walker)
{
    if (actor_is_moving(walker->npc) && walk_of(walker->npc)->purpose != PURPOSE_NONE)
        gait_note(walker, PURPOSE_HALTED, NULL, walker->position, false);
}

/* Returns whether its routine is taking it anywhere. */
static bool keep_routine(struct walker *walker)
{
    const struct actor *npc = walker->npc;
    const struct routine_entry *entry = routine_begun(npc);
    if (!entry || routine_of(npc)->is_interrupted) {
        if (finish_going_back(walker)) return true;
    } else if (strcmp(routine_space(npc, entry), npc->space->id) == 0) {
        if (!walker->must_plan && routine_has_got_near(npc, &walker->world->settings)) return false;
        travel_to(walker, routine_of(npc)->point, stroll(walker), PURPOSE_ROUTINE);
        return true;
    } else if (travel_abroad(walker, routine_space(npc, entry), routine_of(npc)->point, stroll(walker),
                             PURPOSE_ROUTINE)) {
        return true;
    }
    if (walk_of(npc)->purpose == PURPOSE_ROUTINE) break_off(walker);
    return false;
}

/* Returns whether there is anywhere that it is to go while it is idle. `leader` may be NULL. */
static bool go_about(struct walker *walker, const struct actor *leader)
{
    const struct actor *npc = walker->npc;
    if (npc->state.action == ACTION_CUSTOM) {
        if (walk_of(npc)->leg != LEG_ASIDE) break_off(walker);
        return false;
    }
    if (actor_has_routine(npc) && !routine_follows_player(npc)) return keep_routine(walker);
    if (leader) return follow(walker, leader);
    return go_home_from_abroad(walker) || finish_going_back(walker) || drift_home(walker);
}

/* Whether it is at its `home`, or at the one place that its routine has for it. */
static bool faces_as_given(const struct walker *walker)
{
    const struct actor *npc = walker->npc;
    const struct routine_state *routine = actor_items(npc, MEMORY_ROUTINE);
    if (routine) return routine->has_post && routine->has_arrived && !routine->is_interrupted;
    return actor_is_at(npc, npc->home, &walker->world->settings);
}

static void idle(struct walker *walker, const struct actor *target)
{
    const struct actor *npc = walker->npc;
    const struct actor *leader = actor_follows(npc);
    bool has_leader = leader && leader != npc && leader->in_play;
    if (go_about(walker, has_leader ? leader : NULL)) return;
    if (target)
        gait_stand_facing(walker, actor_position(target));
    else if (npc->state.action == ACTION_LOOK_AT && actor_has_memory(npc, MEMORY_SEARCH))
        gait_stand_facing(walker, actor_search_point(npc));
    else if (!has_leader && faces_as_given(walker))
        gait_stand(walker, walk_of(npc)->post_facing);
    else
        gait_stand(walker, npc->facing);
}

static void deal_with(struct walker *walker, enum action action, struct actor *target)
{
    switch (action) {
    case ACTION_FIGHT: fight(walker, target); break;
    case ACTION_UPHOLD_LAW: accost(walker, target); break;
    case ACTION_REPORT: report_to(walker, target); break;
    case ACTION_FLEE: flee_from(walker, target, last_seen(walker->npc, target)); break;
    default: idle(walker, target); break;
    }
}

static void carry_out(struct walker *walker)
{
    struct actor *npc = walker->npc;
    struct actor *target = npc->state.target;
    enum action action = npc->state.action;
    if (target && target->space != npc->space) target = NULL;
    if (action != ACTION_SEARCH) mind_forget(walker->world, npc, MEMORY_TRAIL);

    if (action == ACTION_SEARCH)
        search(walker);
    else if (action == ACTION_INVESTIGATE)
        investigate(walker);
    else if (action == ACTION_RETURN)
        go_back(walker);
    else if (target)
        deal_with(walker, action, target);
    else
        idle(walker, NULL);
    note_arrival(walker, action == ACTION_UPHOLD_LAW ? target : NULL);
}

/* For one that is out of action. */
static void drop_out(struct walker *walker)
{
    struct actor *npc = walker->npc;
    bool was_moving = actor_is_moving(npc);
    break_off(walker);
    if (was_moving && walk_of(npc)->leg == LEG_ON_LINK) walk_changes_place(walker->world, npc);
    gait_halt(walker);
    if (was_moving && npc->in_play) crowd_ask_for_room(walker);
}

static struct walker walker_of(struct world *world, struct actor *npc)
{
    return (struct walker){world, npc, .position = actor_position(npc)};
}

void steer(struct world *world, struct actor *npc, bool must_plan, const struct early_path *early)
{
    if (!actor_is_walker(npc)) return;
    if (!actor_has_memory(npc, MEMORY_WALK))
        walk_changes_place(world, npc); /* from an export that was edited */
    struct walker walker = walker_of(world, npc);
    walker.must_plan = must_plan || walker_lacks_path(npc);
    walker.early = early;

    if (!actor_is_in_action(npc)) {
        drop_out(&walker);
    } else if (walk_of(npc)->leg != LEG_ON_LINK || !actor_is_moving(npc)) {
        carry_out(&walker);
    }
    world_review_timer(world, npc);
}

void steer_review_failures(struct world *world, struct actor *npc)
{
    struct walker walker = walker_of(world, npc);
    double reach = MAX(actor_reach(npc), walker_metres(&walker, SPEAKING_RANGE));
    for (uint32_t i = actor_item_count(npc, MEMORY_GIVEN_UP); i-- > 0;) {
        const struct given_up *given_up = (struct given_up *)actor_items(npc, MEMORY_GIVEN_UP) + i;
        const struct actor *other = world_resolve(world, given_up->actor);
        if (given_up->failure != FAILURE_NO_PATH || !other || other->space != npc->space) continue;
        if (actor_is_walker(npc) && !approach_is_possible(&walker, other, reach)) continue;
        if (walk_has_no_path(npc, other)) gait_note(&walker, PURPOSE_NONE, NULL, walker.position, false);
        mind_remove(world, npc, MEMORY_GIVEN_UP, given_up);
    }
}
