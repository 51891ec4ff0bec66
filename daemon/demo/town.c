#include "demo/town.h"

#include "base/dice.h"

#include <stdio.h>

#define ROBBERY_BOUNTY 1500
#define SNEAK_SPEED 100
#define SWING_MS 1200
#define SAFE_DISTANCE 900
#define ARREST_MS 2000

void town_reset(struct town *town)
{
    *town = (struct town){.scene = script_scene_at(0), .outbox.space = true};
    for (int i = 0; i < CAST_SIZE; i++) {
        town->bodies[i].character = &cast[i];
        body_spawn(&town->bodies[i]);
    }
}

/* Returns NULL for an id outside the cast: anyone may add actors to the world. */
static struct body *find_body(struct town *town, const char *id)
{
    for (int i = 0; i < CAST_SIZE; i++)
        if (strcmp(cast[i].id, id) == 0) return &town->bodies[i];
    return NULL;
}

/* Only a very long step of the clock fills the outbox, and its hits are stale by then. */
static void report(struct town *town, const char *type, const char *actor, const char *target, double damage)
{
    if (town->outbox.report_count >= MAX_TOWN_REPORTS) return;
    struct town_report *entry = &town->outbox.reports[town->outbox.report_count++];
    *entry = (struct town_report){type, actor, .damage = damage};
    snprintf(entry->target, sizeof entry->target, "%s", target);
}

/* The blow has its effect in the game, and is reported in the next update. */
static void strike(struct town *town, const struct body *attacker, const char *target)
{
    double damage = attacker->character->archetype->damage;
    report(town, "hit", attacker->character->id, target, damage);
    struct body *victim = find_body(town, target);
    if (victim) body_set_health(victim, victim->health - damage, town->now_ms);
}

static void call_truce(struct town *town, const struct body *body)
{
    report(town, "truce", body->character->id, "", 0);
}

static double speed_of(const struct body *player, enum gait gait)
{
    if (gait == GAIT_SNEAK) return SNEAK_SPEED;
    return gait == GAIT_RUN ? player->character->archetype->run_speed
                            : player->character->archetype->walk_speed;
}

static void assault(struct town *town, struct body *player, const struct body *victim)
{
    if (!body_is_alive(victim) || town->has_robbed) return;
    bool is_near = body_approach(player, victim->position, ARMS_LENGTH, speed_of(player, town->scene->gait));
    if (!is_near || town->now_ms < player->busy_until_ms) return;

    strike(town, player, victim->character->id);
    player->busy_until_ms = town->now_ms + SWING_MS;
    if (town->scene->deed != DEED_ROB) return;
    town->has_robbed = true;
    town->bounty += ROBBERY_BOUNTY;
    body_note_change(player);
}

static void player_act(struct town *town)
{
    struct body *player = &town->bodies[PLAYER];
    const struct scene *scene = town->scene;
    if (scene->victim)
        assault(town, player, find_body(town, scene->victim));
    else
        body_approach(player, scene->goal, 0, speed_of(player, scene->gait));
}

static void start_action(struct town *town, struct body *body, const struct event *event)
{
    body->action = event->action;
    body->target = find_body(town, event->target);
    body->point = vec3(event->point.x, event->point.y, 0);
    bool stops_to_look = event->action == ACTION_LOOK_AT || event->action == ACTION_GREET;
    body->busy_until_ms = town->now_ms + (stops_to_look ? body->character->archetype->rest_ms : 0);
    if (event->reason == REASON_DEAD) body_set_health(body, 0, town->now_ms);
}

static void mark_removed(struct town *town, struct body *body)
{
    body_set_health(body, 0, town->now_ms);
    body->is_removed = true;
    body->action = ACTION_NONE;
    body->unsent = UNSENT_NOTHING;
}

void town_take_event(struct town *town, const struct event *event)
{
    struct body *body = find_body(town, event->actor);
    if (!body) return;
    switch (event->type) {
    case EVENT_ACTION: start_action(town, body, event); break;
    case EVENT_ATTACK: strike(town, body, event->target); break;
    case EVENT_REMOVED: mark_removed(town, body); break;
    default: break; /* awareness and storms are for a game with something to draw */
    }
}

static struct vec3 choose_stop(const struct body *body, int64_t now_ms)
{
    const struct character *character = body->character;
    struct vec3 stop = character->stops[body->stops_made % character->stop_count];
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        stop.along[axis] +=
            character->roam * (dice_roll(0, hash_text(character->id), axis, (uint64_t)now_ms) - 50) / 50;
    return stop;
}

static void walk_route(struct body *body, int64_t now_ms)
{
    const struct archetype *archetype = body->character->archetype;
    if (now_ms < body->busy_until_ms || !body_approach(body, body->next_stop, 0, archetype->walk_speed))
        return;
    body->stops_made++;
    body->next_stop = choose_stop(body, now_ms);
    body->busy_until_ms = now_ms + archetype->rest_ms;
}

static void run_from(struct body *body, struct vec3 danger)
{
    body_face(body, danger);
    if (vec3_span(body->position, danger) >= SAFE_DISTANCE) return;
    struct vec3 behind = vec3(body->position.x - body->facing.x * SAFE_DISTANCE,
                              body->position.y - body->facing.y * SAFE_DISTANCE, 0);
    body_approach(body, behind, 0, body->character->archetype->run_speed);
}

/* The player resists during a robbery, and otherwise pays her fine. */
static void arrest(struct town *town, struct body *guard)
{
    if (guard->target != &town->bodies[PLAYER] || town->now_ms < guard->busy_until_ms) return;
    guard->busy_until_ms = town->now_ms + ARREST_MS;
    body_note_change(guard->target);
    town->is_resisting = town->scene->deed == DEED_ROB;
    if (town->is_resisting) return;
    town->bounty = 0;
    call_truce(town, guard->target);
}

static void npc_act(struct town *town, struct body *body)
{
    const struct archetype *archetype = body->character->archetype;
    /* For a target outside the cast, the game has only the position in the event. */
    struct vec3 target = body->target ? body->target->position : body->point;

    switch (body->action) {
    case ACTION_LOOK_AT:
    case ACTION_GREET:
        body_face(body, target);
        walk_route(body, town->now_ms);
        break;
    case ACTION_FIGHT: body_approach(body, target, ARMS_LENGTH, archetype->run_speed); break;
    case ACTION_UPHOLD_LAW:
        if (body_approach(body, target, ARMS_LENGTH, archetype->run_speed)) arrest(town, body);
        break;
    case ACTION_FLEE: run_from(body, target); break;
    case ACTION_SEARCH:
    case ACTION_RETURN: body_approach(body, body->point, 0, archetype->walk_speed); break;
    default: walk_route(body, town->now_ms); break;
    }
}

static void begin_scene(struct town *town, const struct scene *scene)
{
    if (scene->stormy != town->scene->stormy) town->outbox.space = true;
    if (scene->start_ms == 0)
        for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++)
            body_set_health(body, body->character->archetype->health, town->now_ms);
    town->scene = scene;

    struct body *player = &town->bodies[PLAYER];
    town->has_robbed = false;
    if (scene->deed == DEED_SURRENDER) {
        town->is_resisting = false;
        call_truce(town, player);
    }
    /* Without a scan now, NPCs could take five seconds to notice that she has vanished or reappeared. */
    if (scene->deed == DEED_VANISH || scene->deed == DEED_SURRENDER) town->outbox.scan = true;
    body_note_change(player);
}

static void respawn(struct town *town, struct body *body)
{
    /* It may have been removed along with its space. */
    if (body->is_removed) town->outbox.space = true;
    body_spawn(body);
    if (body == &town->bodies[PLAYER]) call_truce(town, body);
}

void town_play_frame(struct town *town)
{
    town->now_ms += FRAME_MS;
    town->outbox.moves = true;
    const struct scene *scene = script_scene_at(town->now_ms);
    if (scene != town->scene) begin_scene(town, scene);

    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++) {
        if (!body_is_alive(body)) {
            if (town->now_ms >= body->return_ms) respawn(town, body);
        } else if (body == &town->bodies[PLAYER]) {
            player_act(town);
        } else {
            npc_act(town, body);
        }
    }
}
