#include "sim/walk_approach.h"

#include "sim/mind.h"
#include "sim/walk_crowd.h"
#include "sim/walk_gait.h"
#include "sim/walk_travel.h"

/* As shares of the reach: where it means to stand, and from where it stops on a path that is out of date. */
#define STANCE 0.75
#define NEAR_ENOUGH 0.85

/* How far the target must stray to matter: this share of the distance to it, or so many metres. */
#define STRAY_SHARE 0.3
#define LEAST_STRAY 0.5

#define LONGEST_MELEE 4  /* metres of reach. Beyond it there is room enough without going round. */
#define CIRCLING_RANGE 2 /* metres beyond its reach, at which it waits for room */
#define RETRY_MS 1500
#define LONGEST_LEAD_MS 2000

struct pursuit {
    struct walker *walker;
    const struct actor *target;
    double reach, speed;
    struct vec3 there;
    bool is_same; /* as it last planned for */
};

static bool could_strike(const struct walker *walker, const struct actor *target, struct vec3 from,
                         struct vec3 to, double reach)
{
    if (vec3_span(from, to) > reach) return false;
    enum axis up = walker->world->settings.up_axis;
    from.along[up] += actor_number(walker->npc, ACTOR_HEIGHT);
    to.along[up] += actor_number(target, ACTOR_HEIGHT);
    return !terrain_blocks(walker->npc->space, from, to);
}

bool approach_is_within(const struct walker *walker, const struct actor *target, double reach)
{
    return could_strike(walker, target, walker->position, actor_position(target), reach);
}

/* A place on the walker's island from which it could shoot the target, and the nearest of those that are
 * about as far from it. The directions are fixed, so that it finds one or none from wherever it looks. */
static bool find_vantage(struct walker *walker, const struct actor *target, double reach,
                         struct place *vantage)
{
    static const double shares[] = {STANCE, 0.95, 0.5};
    if (reach <= walker_metres(walker, LONGEST_MELEE) || !walker_place(walker)) return false;
    struct vec3 there = actor_position(target);
    struct vec3 foot = there;
    enum axis up = walker->world->settings.up_axis;
    foot.along[up] = walker->position.along[up];
    double rise = vec3_span(foot, there);
    double least = INFINITY;
    for (size_t ring = 0; ring < COUNT_OF(shares) && least == INFINITY; ring++) {
        double span = shares[ring] * reach;
        for (int twelfths = 0; twelfths < 12 && span > rise; twelfths++) {
            struct vec3 point = vec3_plus(foot, walker_turned(walker, vec3(1, 0, 0), twelfths),
                                          sqrt(span * span - rise * rise));
            struct place place;
            if (!ground_locate(walker_ground(walker), point, reach, &place) ||
                place.island != walker->here.island || vec3_span(walker->position, place.point) >= least ||
                !leash_allows(walker->npc, place.point) ||
                !could_strike(walker, target, place.point, there, reach))
                continue;
            least = vec3_span(walker->position, place.point);
            *vantage = place;
        }
    }
    return least < INFINITY;
}

bool approach_is_possible(struct walker *walker, const struct actor *target, double reach)
{
    struct vec3 there = actor_position(target);
    struct destination to = routes_destination(walker->world, target->space->id, there);
    enum axis up = walker->world->settings.up_axis;
    if (!target->space->level) to.place.point.along[up] = walker->position.along[up];
    struct place vantage;
    return (could_strike(walker, target, to.place.point, there, reach) && walker_place(walker) &&
            routes_exist(walker->world, target->space, &walker->here, &to)) ||
           find_vantage(walker, target, reach, &vantage);
}

/* From where the walker expected it to be by now. */
static bool has_strayed(const struct pursuit *pursuit)
{
    const struct walker *walker = pursuit->walker;
    const struct walk *walk = walk_of(walker->npc);
    int64_t age_ms = walker->world->now_ms - walk->planned_ms;
    double share = age_ms < walk->lead_ms ? (double)age_ms / (double)walk->lead_ms : 1;
    double span = vec3_span(walker->position, pursuit->there);
    return vec3_span(vec3_plus(walk->goal, walk->lead, share), pursuit->there) >
           MAX(STRAY_SHARE * span, walker_metres(walker, LEAST_STRAY));
}

static bool is_in_sight(const struct pursuit *pursuit)
{
    return approach_is_within(pursuit->walker, pursuit->target, INFINITY);
}

static bool is_in_place(const struct pursuit *pursuit)
{
    const struct walker *walker = pursuit->walker;
    bool is_moving = actor_is_moving(walker->npc);
    if (is_moving && pursuit->is_same && !walker->must_plan && !has_strayed(pursuit)) return false;
    if (is_moving && gait_is_too_soon(walker)) return false;
    return approach_is_within(walker, pursuit->target, (is_moving ? NEAR_ENOUGH : 1) * pursuit->reach) &&
           (!gait_is_stopping(walker) || !crowd_is_in_the_way(walker));
}

static bool needs_plan(const struct pursuit *pursuit)
{
    const struct actor *npc = pursuit->walker->npc;
    const struct walk *walk = walk_of(npc);
    int64_t age_ms = pursuit->walker->world->now_ms - walk->planned_ms;
    if (gait_is_too_soon(pursuit->walker)) return false;
    if (pursuit->walker->must_plan || !pursuit->is_same) return true;
    /* It does not turn after a quarry that it can't see, until it is where that was. */
    if (has_strayed(pursuit))
        return !actor_is_moving(npc) || !actions[npc->state.action].is_chase || is_in_sight(pursuit);
    if (actor_is_moving(npc)) return walk->speed != pursuit->speed && walk->leg != LEG_ASIDE;
    if (walk->is_blocked) return age_ms >= RETRY_MS && !vec3_equal(walk->goal, pursuit->there);
    return age_ms >= RETRY_MS || walk->planned_ms < walk->stopped_ms;
}

/* How far a target that keeps its course will have gone when the walker catches up, and how soon that is. One
 * who heads for where it is now would stop short of it again and again. */
static struct vec3 find_lead(const struct pursuit *pursuit, int64_t *lead_ms)
{
    const struct walker *walker = pursuit->walker;
    const struct walk *walk = walk_of(walker->npc);
    int64_t age_ms = walker->world->now_ms - walk->planned_ms;
    const struct vec3 none = vec3(0, 0, 0);
    if (!pursuit->is_same || age_ms == 0 || vec3_equal(pursuit->there, walk->goal)) return none;

    struct vec3 velocity = vec3_plus(none, vec3_minus(pursuit->there, walk->goal), 1 / ms_to_seconds(age_ms));
    velocity.along[walker->world->settings.up_axis] = 0;
    double away = vec3_dot(velocity, walk_heading(walker->world, walker->position, pursuit->there, none));
    /* It may be coming on, and stop at any moment; or it may have been put there. */
    if (away < -vec3_length(velocity) / 2 || vec3_length(velocity) > 1.5 * pursuit->speed ||
        !is_in_sight(pursuit))
        return none;
    double gap = MAX(vec3_span(walker->position, pursuit->there) - STANCE * pursuit->reach, 0);
    double seconds = pursuit->speed > away ? gap / (pursuit->speed - away) : INFINITY;
    *lead_ms = seconds_to_ms(MIN(seconds, ms_to_seconds(LONGEST_LEAD_MS)));
    return vec3_plus(none, velocity, ms_to_seconds(*lead_ms));
}

/* The point that far back from the end of the way, and how many points come before it. */
static struct vec3 point_before_end(const point_list *points, double distance, uint32_t *before)
{
    for (uint32_t i = points->count - 1; i > 0; i--) {
        double length = vec3_span(points->items[i - 1], points->items[i]);
        *before = i;
        if (distance < length) return vec3_between(points->items[i], points->items[i - 1], distance / length);
        distance -= length;
    }
    *before = 0;
    return points->items[0];
}

static void cut_short(point_list *points, double distance)
{
    uint32_t before;
    struct vec3 end = point_before_end(points, distance, &before);
    points->items[before] = end;
    points->count = before + 1;
}

/* Ends the way as far from the target as it can be struck from. Returns false if no part of its end will do.
 */
static bool stop_in_reach(const struct pursuit *pursuit, struct vec3 expected)
{
    static const double shares[] = {1, 0.75, 0.5, 0.25, 0.1, 0};
    point_list *points = walker_points(pursuit->walker);
    double spare = STANCE * pursuit->reach - vec3_span(points->items[points->count - 1], expected);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        uint32_t before;
        double distance = shares[i] * MAX(spare, 0);
        struct vec3 end = point_before_end(points, distance, &before);
        if (could_strike(pursuit->walker, pursuit->target, end, expected, pursuit->reach)) {
            cut_short(points, distance);
            return true;
        }
        if (distance == 0) break;
    }
    return false;
}

/* Plans for one that would be too close under its target, or behind something, at the end of the way there.
 */
static bool head_for_vantage(const struct pursuit *pursuit)
{
    struct walker *walker = pursuit->walker;
    struct place vantage;
    if (!find_vantage(walker, pursuit->target, pursuit->reach, &vantage)) return false;
    struct place room;
    if (crowd_find_room(walker, &vantage, &room) &&
        could_strike(walker, pursuit->target, room.point, pursuit->there, pursuit->reach))
        vantage = room;
    ground_path(walker_ground(walker), &walker->here, &vantage, walker_points(walker));
    return true;
}

static bool head_for(struct walker *walker, struct vec3 point, double within)
{
    struct place end;
    if (!ground_locate(walker_ground(walker), point, within, &end) || end.island != walker->here.island)
        return false;
    ground_path(walker_ground(walker), &walker->here, &end, walker_points(walker));
    return true;
}

/* Plans for one that has found no room: it comes up to the fight, and then goes round it. Returns whether it
 * is going round. */
static bool wait_for_room(const struct pursuit *pursuit, const struct place *centre)
{
    struct walker *walker = pursuit->walker;
    double range = walker_metres(walker, CIRCLING_RANGE);
    if (routes_length(walker_points(walker)) > 2 * range) {
        cut_short(walker_points(walker), range);
        return false;
    }
    struct vec3 side =
        walk_heading(walker->world, centre->point, walker->position, walker_any_direction(walker, 0));
    for (int i = 0; i < 4; i++) {
        int twelfths = (i % 2 == (int)(walker->npc->hash & 1) ? 1 : -1) * (2 + i / 2 * 2);
        struct place end;
        ground_go_straight(
            walker_ground(walker), centre,
            vec3_plus(centre->point, walker_turned(walker, side, twelfths), pursuit->reach + range), &end);
        if (vec3_span(end.point, centre->point) > pursuit->reach &&
            vec3_span(end.point, walker->position) > range && head_for(walker, end.point, range))
            return true;
    }
    cut_short(walker_points(walker), 2 * range);
    return false;
}

/* Moves the end of the way to where there is room. Returns whether the walker is only going round. */
static bool spread_out(const struct pursuit *pursuit, const struct place *centre)
{
    struct walker *walker = pursuit->walker;
    point_list *points = walker_points(walker);
    struct vec3 wanted = points->items[points->count - 1];
    struct vec3 room;
    if (!crowd_find_room_round(walker, pursuit->target, centre, pursuit->reach, wanted, &room))
        return wait_for_room(pursuit, centre);
    if (!vec3_equal(room, wanted)) head_for(walker, room, pursuit->reach);
    return false;
}

/* Whether the place will do for the point, which may be by a wall or in the air. */
static bool is_on_ground(const struct pursuit *pursuit, const struct place *place, struct vec3 point)
{
    return vec3_span(place->point, point) < (1 - STANCE) * pursuit->reach;
}

static bool is_for_melee(const struct pursuit *pursuit)
{
    return pursuit->reach <= walker_metres(pursuit->walker, LONGEST_MELEE);
}

/* Where the target is expected to be, and how soon. */
struct aim {
    struct destination to;
    struct vec3 expected;
    int64_t lead_ms;
};

static struct aim take_aim(const struct pursuit *pursuit)
{
    struct walker *walker = pursuit->walker;
    struct aim aim = {walker_destination(walker, pursuit->there), pursuit->there, 0};
    bool is_on_foot = walker_place(walker) && walker->here.island == aim.to.place.island;
    struct vec3 lead = is_on_foot && is_for_melee(pursuit) ? find_lead(pursuit, &aim.lead_ms) : vec3(0, 0, 0);
    if (aim.lead_ms > 0 && is_on_ground(pursuit, &aim.to.place, aim.expected)) {
        struct place start = aim.to.place;
        ground_go_straight(walker_ground(walker), &start, vec3_plus(start.point, lead, 1), &aim.to.place);
        aim.expected = aim.to.place.point;
    }
    return aim;
}

static void plan(const struct pursuit *pursuit)
{
    struct walker *walker = pursuit->walker;
    struct aim aim = take_aim(pursuit);
    struct leg_of_route leg;
    if (!travel_plan(walker, &aim.to, pursuit->speed, &leg)) return;
    bool gets_in_reach = !leg.entrance && (stop_in_reach(pursuit, aim.expected) || head_for_vantage(pursuit));
    bool circles = gets_in_reach && leg.is_complete && is_for_melee(pursuit) &&
                   is_on_ground(pursuit, &aim.to.place, aim.expected) && spread_out(pursuit, &aim.to.place);
    gait_note(walker, PURPOSE_APPROACH, pursuit->target, pursuit->there, !leg.entrance && !gets_in_reach);
    struct walk *walk = mind_revise(walker->world, walker->npc, MEMORY_WALK);
    walk->lead = walk_round(walker->world, vec3_minus(aim.expected, pursuit->there));
    walk->lead_ms = aim.lead_ms;
    if (circles)
        gait_set_out(walker, actor_number(walker->npc, ACTOR_SPEED), LEG_ASIDE);
    else
        gait_set_out(walker, pursuit->speed, leg.entrance ? LEG_TO_LINK : LEG_LAST);
}

static struct pursuit pursuit_of(struct walker *walker, const struct actor *target, double reach,
                                 double speed)
{
    const struct walk *walk = walk_of(walker->npc);
    bool is_same = walk->purpose == PURPOSE_APPROACH && ref_names(walk->target, target);
    return (struct pursuit){walker, target, reach, speed, actor_position(target), is_same};
}

bool approach_is_due(struct walker *walker, const struct actor *target, double reach, double speed)
{
    struct pursuit pursuit = pursuit_of(walker, target, reach, speed);
    return vec3_span(walker->position, pursuit.there) > reach && needs_plan(&pursuit);
}

struct destination approach_find_end(struct walker *walker, const struct actor *target, double reach,
                                     double speed)
{
    struct pursuit pursuit = pursuit_of(walker, target, reach, speed);
    return take_aim(&pursuit).to;
}

bool approach(struct walker *walker, const struct actor *target, double reach, double speed)
{
    const struct walk *walk = walk_of(walker->npc);
    struct pursuit pursuit = pursuit_of(walker, target, reach, speed);
    /* It does not shuffle away from a player who presses close, and comes as near as a short reach needs. */
    double radius = ground_agent(walker_ground(walker))->agent_radius;
    bool is_pressed = actor_is_player(target) &&
                      (gait_is_too_soon(walker) || vec3_span(walker->position, pursuit.there) > 1.3 * radius);
    if (is_pressed || (reach < 4 * radius && vec3_span(walker->position, pursuit.there) > reach / 3))
        walker->ignored = target;
    if (is_in_place(&pursuit)) {
        if (!pursuit.is_same || walk->is_blocked)
            gait_note(walker, PURPOSE_APPROACH, target, pursuit.there, false);
        return true;
    }
    bool stands_in_reach = !actor_is_moving(walker->npc) && approach_is_within(walker, target, reach);
    if (stands_in_reach || needs_plan(&pursuit))
        plan(&pursuit);
    else if (!actor_is_moving(walker->npc))
        gait_stand_facing(walker, pursuit.there);
    return false;
}
