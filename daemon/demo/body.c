#include "demo/body.h"

#include "demo/wall.h"

#define RETURN_AFTER_MS 15000

void body_spawn(struct body *body)
{
    body->position = body->next_stop = body->part->stops[0];
    body->facing = vec3(0, 1, 0);
    body->health = body->part->breed->health;
    body->is_removed = false;
    body->stops_made = 0;
    body->news = NEWS_ARRIVAL;
}

void body_set_health(struct body *body, double health, int64_t now_ms)
{
    if (!body_is_alive(body) || health == body->health) return;
    body->health = fmax(health, 0);
    body->return_ms = now_ms + RETURN_AFTER_MS;
    body_note_change(body);
}

void body_note_change(struct body *body)
{
    if (body->news == NEWS_NONE) body->news = NEWS_CONDITION;
}

void body_face(struct body *body, struct vec3 point)
{
    struct vec3 way = vec3_minus(point, body->position);
    if (vec3_length(way) > 1e-6) body->facing = vec3_unit(way);
}

bool body_approach(struct body *body, struct vec3 goal, double gap, double speed)
{
    struct vec3 from = body->position;
    struct vec3 next = wall_steer(from, goal);
    body_face(body, next);
    double left = vec3_span(from, next);
    if (left == 0 || (vec3_equal(next, goal) && left <= gap)) return true;

    double share = speed * FRAME_MS / 1000 / left;
    body->position =
        share >= 1 ? next : vec3(from.x + (next.x - from.x) * share, from.y + (next.y - from.y) * share, 0);
    return false;
}
