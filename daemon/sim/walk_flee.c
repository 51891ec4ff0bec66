#include "sim/walk_flee.h"

#include "sim/walk_approach.h"
#include "sim/walk_gait.h"

/* In metres. */
#define LONG_DASH 20
#define SHORT_DASH 7
#define LEAST_GAIN 2
#define PANIC_RANGE 3 /* from here on, one who is cornered breaks out past the danger */
#define TOO_CLOSE 4   /* for one that fights from afar */
#define STEP_BACK 4

#define PATHS_TRIED 3
#define LEAST_DASH_MS 400
#define COWER_MS 5000
#define RETRY_MS 2000

struct refuge {
    struct place place;
    double merit;
};

/* Straight away from the danger first, then more and more to either side. */
static struct vec3 swerve(const struct walker *walker, struct vec3 away, int i)
{
    int side = walker->npc->hash & 1 ? 1 : -1;
    return walker_turned(walker, away, side * (i % 2 ? (i + 1) / 2 : -i / 2));
}

/* A kind of way to try. */
struct dash {
    double length;    /* metres */
    bool is_straight; /* or else it may lead round things */
    bool hides;       /* it need gain no distance, if it ends out of sight */
    bool paces;       /* or even if it does not */
    bool breaks_out;  /* it may lead past the danger */
};

/* In the order in which they are tried. */
static const struct dash dashes[] = {
    {LONG_DASH, .is_straight = false},
    {LONG_DASH, .is_straight = true},
    {SHORT_DASH, .is_straight = false},
    {SHORT_DASH, .hides = true},
    {LONG_DASH, .hides = true},
    {LONG_DASH, .breaks_out = true},
    {SHORT_DASH, .breaks_out = true},
    {SHORT_DASH, .paces = true},
    {SHORT_DASH, .is_straight = true, .paces = true},
};

static bool is_hidden(const struct walker *walker, struct vec3 point, struct vec3 danger)
{
    struct vec3 rise = vec3_minus(actor_head(walker->npc, &walker->world->settings), walker->position);
    return terrain_blocks(walker->npc->space, vec3_plus(point, rise, 1), vec3_plus(danger, rise, 1));
}

/* Its merit is in game units, and 0 if it will not do. */
static struct refuge find_refuge(const struct walker *walker, const struct dash *dash, struct vec3 direction,
                                 struct vec3 danger)
{
    struct ground *ground = walker_ground(walker);
    double length = walker_metres(walker, dash->length);
    struct vec3 point = vec3_plus(walker->position, direction, length);
    struct refuge refuge;
    if (dash->is_straight || !ground_locate(ground, point, length / 4, &refuge.place) ||
        refuge.place.island != walker->here.island)
        ground_go_straight(ground, &walker->here, point, &refuge.place);

    point = refuge.place.point;
    double least = walker_metres(walker, LEAST_GAIN);
    double gain = vec3_span(point, danger) - vec3_span(walker->position, danger);
    double span = vec3_span(point, walker->position);
    if (dash->paces)
        refuge.merit = span >= least ? span + gain / 2 : 0;
    else if (dash->hides)
        refuge.merit = span >= least && is_hidden(walker, point, danger) ? length + gain : 0;
    else
        refuge.merit = gain >= least ? gain : 0;
    if (!leash_allows(walker->npc, point)) refuge.merit /= 4;
    return refuge;
}

static double closest_approach(const point_list *points, struct vec3 danger)
{
    double least = INFINITY;
    for (uint32_t i = 1; i < points->count; i++) {
        struct vec3 from = points->items[i - 1];
        struct vec3 stretch = vec3_minus(points->items[i], from);
        double square = vec3_dot(stretch, stretch);
        double share = square > 0 ? vec3_dot(vec3_minus(danger, from), stretch) / square : 0;
        least = fmin(least, vec3_span(vec3_plus(from, stretch, MIN(MAX(share, 0), 1)), danger));
    }
    return least;
}

/* Plans a way to the best of a ring of refuges that has a fit one. */
static bool plan_dash(struct walker *walker, const struct dash *dash, struct vec3 danger)
{
    enum { DIRECTIONS = 12 };
    double length = walker_metres(walker, dash->length);
    struct vec3 away = walk_heading(walker->world, danger, walker->position, walker_any_direction(walker, 0));
    struct refuge refuges[DIRECTIONS];
    int count = 0;
    /* In the open the first will do. */
    do refuges[count] = find_refuge(walker, dash, swerve(walker, away, count), danger);
    while (refuges[count++].merit < 0.9 * length && count < DIRECTIONS);

    point_list *points = walker_points(walker);
    double least_gap =
        dash->breaks_out ? 0 : (dash->hides || dash->paces ? 0.5 : 0.7) * vec3_span(walker->position, danger);
    if (dash->paces) least_gap = MIN(least_gap, walker_metres(walker, PANIC_RANGE));
    for (int tries = 0; tries < PATHS_TRIED; tries++) {
        struct refuge *best = refuges;
        for (int i = 1; i < count; i++)
            if (refuges[i].merit > best->merit) best = &refuges[i];
        if (best->merit <= 0) return false;
        best->merit = 0;
        ground_path(walker_ground(walker), &walker->here, &best->place, points);
        if (routes_length(points) <= 3 * length && closest_approach(points, danger) >= least_gap) return true;
    }
    return false;
}

static bool plan_flight(struct walker *walker, struct vec3 danger)
{
    if (!walker_place(walker)) return false;
    const struct walk *walk = walk_of(walker->npc);
    bool is_restless = walk->purpose == PURPOSE_FLEE && !actor_is_moving(walker->npc) &&
                       walker->world->now_ms - walk->stopped_ms >= COWER_MS;
    bool is_desperate =
        is_restless || vec3_span(walker->position, danger) <= walker_metres(walker, PANIC_RANGE);
    bool is_exposed = !is_hidden(walker, walker->position, danger);
    for (const struct dash *dash = dashes; dash < dashes + COUNT_OF(dashes); dash++)
        if ((is_desperate || !dash->breaks_out) && (is_exposed || !dash->hides) &&
            (is_restless || !dash->paces) && plan_dash(walker, dash, danger))
            return true;
    return false;
}

static bool needs_plan(const struct walker *walker, const struct actor *other, struct vec3 danger)
{
    const struct actor *npc = walker->npc;
    const struct walk *walk = walk_of(npc);
    int64_t age_ms = walker->world->now_ms - walk->planned_ms;
    if (!walker->must_plan && gait_is_too_soon(walker)) return false;
    if (walker->must_plan || walk->purpose != PURPOSE_FLEE || !ref_names(walk->target, other)) return true;
    bool has_come_on = vec3_span(walk->goal, danger) > walker_metres(walker, 1);
    if (!actor_is_moving(npc)) return !walk->is_blocked || has_come_on || age_ms >= RETRY_MS;
    if (walk->leg == LEG_ASIDE || age_ms < LEAST_DASH_MS) return false;
    if (walk->speed != actor_number(npc, ACTOR_RUN_SPEED)) return true;
    /* One that has broken out runs on. */
    bool is_ahead =
        vec3_dot(npc->facing, walk_heading(walker->world, walker->position, danger, npc->facing)) > 0.5;
    return has_come_on && is_ahead &&
           vec3_span(walker->position, danger) > walker_metres(walker, PANIC_RANGE);
}

void flee_from(struct walker *walker, const struct actor *other, struct vec3 danger)
{
    if (!needs_plan(walker, other, danger)) {
        if (!actor_is_moving(walker->npc)) gait_stand_facing(walker, danger);
        return;
    }
    bool has_way = plan_flight(walker, danger);
    gait_note(walker, PURPOSE_FLEE, other, danger, !has_way);
    if (has_way)
        gait_set_out(walker, actor_number(walker->npc, ACTOR_RUN_SPEED), LEG_LAST);
    else
        gait_stand_facing(walker, danger);
}

bool flee_keep_range(struct walker *walker, const struct actor *target, double reach, double least)
{
    struct actor *npc = walker->npc;
    const struct walk *walk = walk_of(npc);
    struct vec3 there = actor_position(target);
    double span = vec3_span(walker->position, there);
    if (actor_is_moving(npc) && !walker->must_plan) {
        if (walk->purpose != PURPOSE_BACK_OFF || !ref_names(walk->target, target) || span > reach)
            return false;
        /* Unless the target has run past it, so that it would be following. */
        if (vec3_span(walk_path_end(npc), there) >= span || gait_is_too_soon(walker)) return true;
        gait_note(walker, PURPOSE_APPROACH, target, there, false);
        gait_stand_facing(walker, there);
        return true;
    }
    if (gait_is_too_soon(walker)) return false;
    double step = MIN(walker_metres(walker, STEP_BACK), reach / 3);
    if (span < least) step = MIN(MAX(step, least - span), (least + reach) / 2 - span);
    if (span >= MAX(MIN(walker_metres(walker, TOO_CLOSE), reach / 3), least) ||
        !approach_is_within(walker, target, reach) || !walker_place(walker))
        return false;

    struct vec3 away = walk_heading(walker->world, there, walker->position, walker_any_direction(walker, 0));
    for (int i = 0; i < 5; i++) {
        struct place end;
        struct vec3 point = vec3_plus(walker->position, swerve(walker, away, i), step);
        ground_go_straight(walker_ground(walker), &walker->here, point, &end);
        if (vec3_span(end.point, there) < span + step / 2 || !leash_allows(npc, end.point)) continue;
        ground_path(walker_ground(walker), &walker->here, &end, walker_points(walker));
        gait_note(walker, PURPOSE_BACK_OFF, target, there, false);
        /* At a stroll, so that it can be caught. */
        return gait_set_out(walker, actor_number(npc, ACTOR_SPEED), LEG_LAST);
    }
    return false;
}
