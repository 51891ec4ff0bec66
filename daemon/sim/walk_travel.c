#include "sim/walk_travel.h"

#include "sim/attention.h"
#include "sim/change.h"
#include "sim/mind.h"
#include "sim/walk_crowd.h"
#include "sim/walk_gait.h"
#include "sim/walk_trail.h"

#define AT_LINK 0.1 /* metres */

/* The rules go by a home in the NPC's own space, which is where it came in. Its true one waits in its memory.
 */
static void settle_home(struct world *world, struct actor *npc, const struct abroad *left)
{
    bool has_leader = *actor_name(npc, ACTOR_LEADER);
    if (!actor_has_memory(npc, MEMORY_ABROAD)) {
        if (has_leader) return;
        *(struct abroad *)mind_revise(world, npc, MEMORY_ABROAD) = *left;
    }
    const struct abroad *abroad = actor_recall(npc, MEMORY_ABROAD);
    if (strcmp(abroad->space, npc->space->id) != 0) return;
    npc->home = abroad->home;
    mind_forget(world, npc, MEMORY_ABROAD);
    if (has_leader || actor_has_memory(npc, MEMORY_TRAIL) || actor_has_memory(npc, MEMORY_ROUTINE)) return;
    *(struct lead *)mind_revise(world, npc, MEMORY_LEAD) =
        lead_back(npc, npc->home, &world->settings, world->now_ms);
}

static void enter(struct world *world, struct actor *npc, const struct destination *exit)
{
    struct abroad left = {.home = npc->home};
    memcpy(left.space, npc->space->id, strlen(npc->space->id) + 1);
    struct vec3 point = walk_round(world, exit->place.point);
    walk_path_drop(world, npc, npc->space, point);
    change_enter(world, npc, space_obtain(world, exit->space));
    world_emit(world, npc, &(struct event){.type = EVENT_ENTERED, .previous = left.space, .point = point});
    settle_home(world, npc, &left);
    if (actor_has_memory(npc, MEMORY_TRAIL)) trail_go_on(world, npc);
}

/* Returns false if the walker is on its way or in another space, and true if it is at the far end already. */
static bool take_link(struct walker *walker, const struct entrance *entrance, double speed)
{
    struct world *world = walker->world;
    struct actor *npc = walker->npc;
    struct destination exit = links_exit(world, npc->space, entrance);
    ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->leg = LEG_LAST;
    if (strcmp(exit.space, npc->space->id) != 0) {
        enter(world, npc, &exit);
        return false;
    }
    struct vec3 corner;
    enum crossing_kind crossing =
        links_crossing(world, npc->space, entrance->place.point, exit.place.point, &corner);
    if (crossing != CROSSING_INSTANT) {
        point_list *points = walker_points(walker);
        points->count = 0;
        LIST_PUSH(*points, walker->position);
        if (crossing == CROSSING_BENT) LIST_PUSH(*points, corner);
        LIST_PUSH(*points, exit.place.point);
        gait_set_out(walker, speed, LEG_ON_LINK);
        return false;
    }
    walker->here = exit.place;
    walker->position = walk_round(world, exit.place.point);
    walk_path_drop(world, npc, npc->space, walker->position);
    agenda_check_attacks(&world->agenda, npc);
    return true;
}

bool travel_plan(struct walker *walker, const struct destination *to, double speed, struct leg_of_route *leg)
{
    struct actor *npc = walker->npc;
    if (!walker_place(walker)) {
        gait_halt(walker);
        return false;
    }
    point_list *points = walker_points(walker);
    *leg = routes_first_leg(walker->world, npc->space, &walker->here, to, walker->early, points);
    /* Some time passes before each link, so that no ring of them holds up the clock. */
    bool has_walked_there =
        walk_of(npc)->leg == LEG_TO_LINK && walk_of(npc)->planned_ms < walker->world->now_ms;
    if (!leg->entrance || !has_walked_there || routes_length(points) > walker_metres(walker, AT_LINK))
        return true;
    return take_link(walker, leg->entrance, speed) && travel_plan(walker, to, speed, leg);
}

static bool is_under_way(const struct walker *walker, double speed, enum purpose purpose)
{
    const struct walk *walk = walk_of(walker->npc);
    if (walker->must_plan) return false;
    if (walk->purpose == PURPOSE_LOOK_ABOUT) return purpose == PURPOSE_VISIT;
    return walk->purpose == purpose &&
           (!actor_is_moving(walker->npc) || walk->speed == speed || walk->leg == LEG_ASIDE);
}

static void set_out(struct walker *walker, const struct destination *to, struct vec3 goal, double speed,
                    enum purpose purpose)
{
    struct leg_of_route leg;
    if (!travel_plan(walker, to, speed, &leg)) return;
    gait_note(walker, purpose, NULL, goal, !leg.is_complete);
    gait_set_out(walker, speed, leg.entrance ? LEG_TO_LINK : LEG_LAST);
}

struct destination travel_find_end(struct walker *walker, struct vec3 point)
{
    struct destination to = walker_destination(walker, point);
    struct place room;
    if (walker_place(walker) && walker->here.island == to.place.island &&
        crowd_find_room(walker, &to.place, &room))
        to.place = room;
    return to;
}

void travel_to(struct walker *walker, struct vec3 point, double speed, enum purpose purpose)
{
    if (is_under_way(walker, speed, purpose) && vec3_equal(walk_of(walker->npc)->goal, point)) {
        if (!actor_is_moving(walker->npc)) gait_stand(walker, walker->npc->facing);
        return;
    }
    struct destination to = travel_find_end(walker, point);
    set_out(walker, &to, point, speed, purpose);
}

bool travel_abroad(struct walker *walker, const char *space, struct vec3 point, double speed,
                   enum purpose purpose)
{
    struct actor *npc = walker->npc;
    if (is_under_way(walker, speed, purpose) && actor_is_moving(npc) && walk_of(npc)->leg == LEG_TO_LINK)
        return true;
    if (npc->space->passages.count == 0 || !walker_place(walker)) return false;
    struct destination to = routes_destination(walker->world, space, point);
    if (!routes_exist(walker->world, npc->space, &walker->here, &to)) return false;
    set_out(walker, &to, point, speed, purpose);
    return true;
}
