#include "demo/npc.h"

#include "base/dice.h"
#include "demo/player.h"

#define SAFE_DISTANCE 900
#define ARREST_MS 2000

static void take_up_action(struct town *town, struct body *body, const struct event *event)
{
    body->action = event->action;
    body->target = town_find(town, event->target);
    body->point = vec3(event->point.x, event->point.y, 0);
    bool stops_to_look = event->action == ACTION_LOOK_AT || event->action == ACTION_GREET;
    body->busy_until_ms = town->now_ms + (stops_to_look ? body->part->breed->rest_ms : 0);
    if (event->reason == REASON_DEAD) body_set_health(body, 0, town->now_ms);
}

static void mourn(struct town *town, struct body *body)
{
    body_set_health(body, 0, town->now_ms);
    body->is_removed = true;
    body->action = ACTION_NONE;
    body->news = NEWS_NONE;
}

void npc_hear(struct town *town, const struct event *event)
{
    struct body *body = town_find(town, event->actor);
    if (!body) return;
    switch (event->type) {
    case EVENT_ACTION: take_up_action(town, body, event); break;
    case EVENT_ATTACK: town_strike(town, body, event->target); break;
    case EVENT_REMOVED: mourn(town, body); break;
    default: break; /* awareness and storms are for a game with something to draw */
    }
}

static struct vec3 choose_stop(const struct body *body, int64_t now_ms)
{
    const struct part *part = body->part;
    struct vec3 stop = part->stops[body->stops_made % part->stop_count];
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        stop.along[axis] +=
            part->roam * (dice_roll(0, hash_text(part->id), axis, (uint64_t)now_ms) - 50) / 50;
    return stop;
}

static void go_about(struct body *body, int64_t now_ms)
{
    const struct breed *breed = body->part->breed;
    if (now_ms < body->busy_until_ms || !body_approach(body, body->next_stop, 0, breed->walk_speed)) return;
    body->stops_made++;
    body->next_stop = choose_stop(body, now_ms);
    body->busy_until_ms = now_ms + breed->rest_ms;
}

static void run_from(struct body *body, struct vec3 danger)
{
    body_face(body, danger);
    if (vec3_span(body->position, danger) >= SAFE_DISTANCE) return;
    struct vec3 behind = vec3(body->position.x - body->facing.x * SAFE_DISTANCE,
                              body->position.y - body->facing.y * SAFE_DISTANCE, 0);
    body_approach(body, behind, 0, body->part->breed->run_speed);
}

static void arrest(struct town *town, struct body *guard)
{
    if (guard->target != &town->bodies[PLAYER] || town->now_ms < guard->busy_until_ms) return;
    guard->busy_until_ms = town->now_ms + ARREST_MS;
    player_face_arrest(town);
}

void npc_act(struct town *town, struct body *body)
{
    const struct breed *breed = body->part->breed;
    /* Of a stranger, the game knows only where the event said that it was. */
    struct vec3 target = body->target ? body->target->position : body->point;

    switch (body->action) {
    case ACTION_LOOK_AT:
    case ACTION_GREET:
        body_face(body, target);
        go_about(body, town->now_ms);
        break;
    case ACTION_FIGHT: body_approach(body, target, ARMS_LENGTH, breed->run_speed); break;
    case ACTION_UPHOLD_LAW:
        if (body_approach(body, target, ARMS_LENGTH, breed->run_speed)) arrest(town, body);
        break;
    case ACTION_FLEE: run_from(body, target); break;
    case ACTION_SEARCH:
    case ACTION_RETURN: body_approach(body, body->point, 0, breed->walk_speed); break;
    default: go_about(body, town->now_ms); break;
    }
}
