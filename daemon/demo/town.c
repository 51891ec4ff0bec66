#include "demo/town.h"

#include "base/dice.h"

#include <stdio.h>

#define SNEAK_SPEED 100
#define ARREST_MS 2000
#define STONE_RANGE (17 * METRE)
#define LOOT_VALUE 30

void town_reset(struct town *town)
{
    *town = (struct town){.scene = script_scene_at(0), .outbox = {.space = true, .settings = true}};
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
static void report(struct town *town, struct town_report news, const char *target)
{
    if (town->outbox.report_count >= MAX_TOWN_REPORTS) return;
    snprintf(news.target, sizeof news.target, "%s", target);
    town->outbox.reports[town->outbox.report_count++] = news;
}

/* The blow has its effect in the game, and is reported in the next update. */
static void strike(struct town *town, const struct body *attacker, const char *target)
{
    double damage = attacker->character->archetype->damage;
    report(town, (struct town_report){"hit", attacker->character->id, .damage = damage}, target);
    struct body *victim = find_body(town, target);
    if (victim) body_set_health(victim, victim->health - damage, town->now_ms);
}

static void call_truce(struct town *town, const struct body *body)
{
    report(town, (struct town_report){.type = "truce", .actor = body->character->id}, "");
}

static double speed_of(const struct body *player, enum gait gait)
{
    if (gait == GAIT_SNEAK) return SNEAK_SPEED;
    return gait == GAIT_RUN ? player->character->archetype->run_speed
                            : player->character->archetype->walk_speed;
}

static void do_deed(struct town *town, struct body *player, const struct scene *scene)
{
    const char *id = player->character->id;
    if (scene->deed == DEED_NONE) return;
    if (scene->deed == DEED_THROW) {
        report(town, (struct town_report){"noise", id, .range = STONE_RANGE, .position = scene->landing}, "");
        return;
    }
    body_face(player, find_body(town, scene->victim)->position);
    if (scene->deed == DEED_STEAL)
        report(town, (struct town_report){"crime", id, "theft", .value = LOOT_VALUE}, scene->victim);
    else
        strike(town, player, scene->victim);
}

static void set_bounty(struct town *town, double bounty)
{
    town->bounty = bounty;
    if (!town->bodies[PLAYER].is_removed) body_note_change(&town->bodies[PLAYER]);
}

static void start_action(struct town *town, struct body *body, const struct event *event)
{
    body->action = event->action;
    body->target = find_body(town, event->target);
    body->point = vec3(event->point.x, event->point.y, 0);
    if (event->action == ACTION_UPHOLD_LAW) body->busy_until_ms = town->now_ms + ARREST_MS;
    if (event->reason == REASON_DEAD) body_set_health(body, 0, town->now_ms);
}

static void start_over(struct town *town, struct body *body)
{
    body_heal(body, town->now_ms);
    body_restart_route(body);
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
    case EVENT_RESET: start_over(town, body); break;
    case EVENT_CRIME:
        if (find_body(town, event->target) == &town->bodies[PLAYER])
            set_bounty(town, town->bounty + event->bounty);
        break;
    case EVENT_REMOVED: mark_removed(town, body); break;
    default: break; /* the rest are for a game with something to draw */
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
    struct vec3 outlook = body->character->outlook;
    if (vec3_length(outlook) > 0 && vec3_equal(body->position, body->next_stop)) body->facing = outlook;
    if (now_ms < body->busy_until_ms || !body_approach(body, body->next_stop, 0, archetype->walk_speed))
        return;
    body->stops_made++;
    body->next_stop = choose_stop(body, now_ms);
    body->busy_until_ms = now_ms + archetype->rest_ms;
}

/* The player pays her fine once a guard has had a word with her. */
static void arrest(struct town *town, struct body *guard, struct vec3 culprit)
{
    if (!body_approach(guard, culprit, ARMS_LENGTH, guard->character->archetype->run_speed))
        guard->busy_until_ms = town->now_ms + ARREST_MS;
    if (guard->target != &town->bodies[PLAYER] || town->now_ms < guard->busy_until_ms) return;
    guard->busy_until_ms = town->now_ms + ARREST_MS;
    set_bounty(town, 0);
    call_truce(town, guard->target);
}

static void look_into(struct body *body, double speed)
{
    if (vec3_span(body->position, body->point) <= ARMS_LENGTH)
        body_look_about(body);
    else
        body_approach(body, body->point, 0, speed);
}

static void npc_act(struct town *town, struct body *body)
{
    const struct archetype *archetype = body->character->archetype;
    /* With no target, or one outside the cast, the game has only the position in the event. */
    struct vec3 target = body->target ? body->target->position : body->point;

    switch (body->action) {
    case ACTION_LOOK_AT:
    case ACTION_GREET:
        if (archetype->rest_ms == 0) walk_route(body, town->now_ms);
        body_face(body, target);
        break;
    case ACTION_FIGHT:
    case ACTION_REPORT: body_approach(body, target, ARMS_LENGTH, archetype->run_speed); break;
    case ACTION_UPHOLD_LAW: arrest(town, body, target); break;
    case ACTION_FLEE: body_run_from(body, target); break;
    case ACTION_SEARCH: look_into(body, archetype->run_speed); break;
    case ACTION_INVESTIGATE: look_into(body, archetype->walk_speed); break;
    case ACTION_RETURN: body_approach(body, body->point, 0, archetype->walk_speed); break;
    default: walk_route(body, town->now_ms); break;
    }
}

static void begin_round(struct town *town)
{
    body_heal(&town->bodies[PLAYER], town->now_ms);
    /* An entry that gives `asleep` again sends a woken NPC back to sleep. */
    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++)
        if (body->character->sleeps && body_is_alive(body)) body_note_change(body);
}

static void begin_scene(struct town *town, const struct scene *scene)
{
    if (scene->stormy != town->scene->stormy) town->outbox.space = true;
    if (scene->start_ms == 0) begin_round(town);
    town->scene = scene;

    struct body *player = &town->bodies[PLAYER];
    if (!body_is_alive(player)) return;
    do_deed(town, player, scene);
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
            body_approach(body, scene->goal, 0, speed_of(body, scene->gait));
        } else {
            npc_act(town, body);
        }
    }
}
