#include "demo/body.h"

#include "base/box_tree.h"

#define RETURN_AFTER_MS 15000
#define CORNER_COUNT 4
#define CLEARANCE 50
#define TURN_PER_FRAME 0.08 /* in radians, nearly */
#define FLIGHT_LEG (10 * METRE)
#define MAP_EDGE (60 * METRE)

const struct box town_wall = {{.x = 1000, .y = -700, .z = 0}, {.x = 1060, .y = 600, .z = 350}};

void body_restart_route(struct body *body)
{
    body->next_stop = body->character->stops[0];
    body->stops_made = 0;
}

void body_spawn(struct body *body)
{
    body->position = body->character->stops[0];
    body->facing = vec3(0, 1, 0);
    body->health = body->character->archetype->health;
    body->is_removed = false;
    body_restart_route(body);
    body->unsent = UNSENT_ALL;
}

void body_set_health(struct body *body, double health, int64_t now_ms)
{
    if (!body_is_alive(body) || health == body->health) return;
    body->health = fmax(health, 0);
    body->return_ms = now_ms + RETURN_AFTER_MS;
    body_note_change(body);
}

void body_heal(struct body *body, int64_t now_ms)
{
    body_set_health(body, body->character->archetype->health, now_ms);
}

void body_note_change(struct body *body)
{
    if (body->unsent == UNSENT_NOTHING) body->unsent = UNSENT_STATUS;
}

void body_face(struct body *body, struct vec3 point)
{
    struct vec3 way = vec3_minus(point, body->position);
    if (vec3_length(way) > 1e-6) body->facing = vec3_unit(way);
}

void body_look_about(struct body *body)
{
    struct vec3 way = body->facing;
    body->facing = vec3_unit(vec3(way.x - way.y * TURN_PER_FRAME, way.y + way.x * TURN_PER_FRAME, 0));
}

static struct vec3 corner(int index)
{
    return vec3(index & 1 ? town_wall.max.x + CLEARANCE : town_wall.min.x - CLEARANCE,
                index & 2 ? town_wall.max.y + CLEARANCE : town_wall.min.y - CLEARANCE, 0);
}

static double leg_length(struct vec3 from, struct vec3 to)
{
    return box_touches(&town_wall, from, to) ? INFINITY : vec3_span(from, to);
}

/* Where to head next on the shortest way to `goal`: the goal, a corner, or `from` if there is no way. */
static struct vec3 next_waypoint(struct vec3 from, struct vec3 goal)
{
    if (!box_touches(&town_wall, from, goal)) return goal;

    /* No way round a box needs more than two corners, and they may be the same one. */
    struct vec3 best = from;
    double shortest = INFINITY;
    for (int i = 0; i < CORNER_COUNT; i++) {
        struct vec3 first = corner(i);
        if (vec3_equal(first, from)) continue;
        for (int j = 0; j < CORNER_COUNT; j++) {
            struct vec3 second = corner(j);
            double length = leg_length(from, first) + leg_length(first, second) + leg_length(second, goal);
            if (length >= shortest) continue;
            shortest = length;
            best = first;
        }
    }
    return best;
}

bool body_approach(struct body *body, struct vec3 goal, double gap, double speed)
{
    struct vec3 from = body->position;
    struct vec3 next = next_waypoint(from, goal);
    body_face(body, next);
    double left = vec3_span(from, next);
    if (left == 0 || (vec3_equal(next, goal) && left <= gap)) return true;

    double share = speed * FRAME_MS / 1000 / left;
    body->position =
        share >= 1 ? next : vec3(from.x + (next.x - from.x) * share, from.y + (next.y - from.y) * share, 0);
    return false;
}

void body_run_from(struct body *body, struct vec3 danger)
{
    body_face(body, danger);
    struct vec3 goal = body->position;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        goal.along[axis] =
            fmin(fmax(goal.along[axis] - body->facing.along[axis] * FLIGHT_LEG, -MAP_EDGE), MAP_EDGE);
    body_approach(body, goal, 0, body->character->archetype->run_speed);
}
