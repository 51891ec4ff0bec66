#include "sim/walk_gait.h"

#include "sim/mind.h"
#include "sim/walk_crowd.h"

#define SHORTEST_WALK 0.05 /* metres */
#define SMALL_STEP 0.15    /* metres, between a point of a path and the ground under it */
#define LEAST_TURN 0.9     /* the cosine of about 25 degrees */

#define PATH_GAP_MS 240 /* just under a beat */
#define TURN_GAP_MS 490

static int64_t path_age_ms(const struct walker *walker)
{
    return walker->world->now_ms - walk_of(walker->npc)->since_ms;
}

bool gait_is_too_soon(const struct walker *walker)
{
    return !walker->must_plan && walk_of(walker->npc)->purpose != PURPOSE_NONE &&
           path_age_ms(walker) < PATH_GAP_MS;
}

void gait_note(struct walker *walker, enum purpose purpose, const struct actor *target, struct vec3 goal,
               bool is_blocked)
{
    int64_t now_ms = walker->world->now_ms;
    const struct actor *quarry = walker->npc->state.target;
    /* One who has lost sight of its target under a ledge still knows that it can't get up there. */
    if (!target && is_blocked && quarry && walk_has_no_path(walker->npc, quarry)) target = quarry;
    struct walk *walk = mind_revise(walker->world, walker->npc, MEMORY_WALK);
    bool is_same = target ? ref_names(walk->target, target) : walk->purpose == purpose;
    if (!is_blocked || !is_same || !walk->is_blocked) walk->blocked_ms = is_blocked ? now_ms : 0;
    walk->is_blocked = is_blocked;
    walk->has_arrived &= is_same;
    walk->purpose = (uint8_t)purpose;
    walk->target = target ? ref_to(target) : (struct actor_ref){0};
    walk->goal = goal;
    walk->planned_ms = now_ms;
    walk->lead = vec3(0, 0, 0);
    walk->lead_ms = 0;
}

static void set_leg(struct walker *walker, enum leg leg)
{
    if (walk_of(walker->npc)->leg != leg)
        ((struct walk *)mind_revise(walker->world, walker->npc, MEMORY_WALK))->leg = (uint8_t)leg;
}

/* Has the points begin where the walker is, which between two points of a path may be a little off the
 * ground. */
static void join_up(const struct walker *walker, point_list *points)
{
    if (vec3_span(walker->position, points->items[0]) > walker_metres(walker, SMALL_STEP)) {
        LIST_RESERVE(*points, points->count + 1);
        memmove(points->items + 1, points->items, points->count++ * sizeof *points->items);
    }
    points->items[0] = walker->position;
    uint32_t kept = 0;
    LIST_EACH (point, *points) {
        struct vec3 next = walk_round(walker->world, *point);
        if (kept == 0 || !vec3_equal(next, points->items[kept - 1])) points->items[kept++] = next;
    }
    points->count = kept;
}

static bool start(struct walker *walker, double speed, enum leg leg)
{
    point_list *points = walker_points(walker);
    walker->world->agenda.effort.path_points += points->count;
    if (speed == 0 || routes_length(points) < walker_metres(walker, SHORTEST_WALK)) return false;
    join_up(walker, points);
    if (points->count < 2) return false;
    set_leg(walker, points->count > MAX_PATH_POINTS ? LEG_PART : leg);
    points->count = MIN(points->count, MAX_PATH_POINTS);
    walk_path_start(walker->world, walker->npc, points, speed);
    return true;
}

bool gait_set_out(struct walker *walker, double speed, enum leg leg)
{
    if (start(walker, speed, leg)) return true;
    if (leg == LEG_TO_LINK) {
        gait_halt(walker);
        if (speed > 0) set_leg(walker, leg);
    } else {
        gait_stand(walker, walker->npc->facing);
    }
    return false;
}

static bool needs_path(const struct actor *npc)
{
    return actor_is_moving(npc) || !actor_has_memory(npc, MEMORY_PATH);
}

bool gait_is_stopping(const struct walker *walker)
{
    return walker->must_plan || needs_path(walker->npc) ||
           walk_of(walker->npc)->stopped_ms == walker->world->now_ms;
}

void gait_halt(struct walker *walker)
{
    set_leg(walker, LEG_LAST);
    if (needs_path(walker->npc)) walk_path_stand(walker->world, walker->npc, walker->npc->facing);
}

static bool step_aside(struct walker *walker)
{
    const struct place *here = walker_place(walker);
    struct place room;
    if (!here || !crowd_find_room(walker, here, &room)) return false;
    ground_path(walker_ground(walker), here, &room, walker_points(walker));
    /* One quick step after another would be many paths a second. */
    bool is_hurried = action_is_pursuit(walker->npc->state.action) &&
                      !(walk_of(walker->npc)->leg == LEG_ASIDE && gait_is_too_soon(walker));
    return start(walker, actor_number(walker->npc, is_hurried ? ACTOR_RUN_SPEED : ACTOR_SPEED), LEG_ASIDE);
}

void gait_stand(struct walker *walker, struct vec3 facing)
{
    struct actor *npc = walker->npc;
    struct world *world = walker->world;
    if (actor_is_moving(npc) && walk_of(npc)->leg == LEG_ASIDE && !walker->must_plan) return;
    if (gait_is_stopping(walker) && crowd_is_in_the_way(walker) && step_aside(walker)) return;
    set_leg(walker, LEG_LAST);
    bool has_beats = actions[npc->state.action].is_chase;
    bool turns = !(has_beats && path_age_ms(walker) < TURN_GAP_MS) && !vec3_equal(facing, npc->facing) &&
                 vec3_dot(vec3_unit(facing), vec3_unit(npc->facing)) < LEAST_TURN;
    if (needs_path(npc) || turns) walk_path_stand(world, npc, facing);
}

void gait_stand_facing(struct walker *walker, struct vec3 point)
{
    gait_stand(walker, walk_heading(walker->world, walker->position, point, walker->npc->facing));
}
