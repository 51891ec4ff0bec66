#include "demo/town.h"

#include <stdio.h>

#define ARREST_MS 2000
#define STONE_RANGE (17 * METRE)
#define LOOT_VALUE 30

void town_reset(struct town *town)
{
    *town = (struct town){.player = {cast[PLAYER].homes[0], cast[PLAYER].facing},
                          .scene = script_scene_at(0),
                          .outbox = {.space = true, .settings = true}};
    for (int i = 0; i < CAST_SIZE; i++) {
        town->bodies[i] = (struct body){&cast[i], .home = script_home_at(&cast[i], 0)};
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

static bool is_player(const char *id)
{
    return strcmp(id, cast[PLAYER].id) == 0;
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

static void do_deed(struct town *town, const struct scene *scene)
{
    const char *id = cast[PLAYER].id;
    if (scene->deed == DEED_NONE) return;
    if (scene->deed == DEED_THROW) {
        report(town, (struct town_report){"noise", id, .range = STONE_RANGE, .position = scene->landing}, "");
        return;
    }
    player_face(&town->player, find_body(town, scene->victim)->home);
    if (scene->deed == DEED_STEAL)
        report(town, (struct town_report){"crime", id, "theft", .value = LOOT_VALUE}, scene->victim);
    else
        strike(town, &town->bodies[PLAYER], scene->victim);
}

static void set_bounty(struct town *town, double bounty)
{
    town->player.bounty = bounty;
    if (!town->bodies[PLAYER].is_removed) body_note_change(&town->bodies[PLAYER]);
}

static void mark_removed(struct town *town, struct body *body)
{
    body_set_health(body, 0, town->now_ms);
    body->is_removed = true;
    body->unsent = UNSENT_NOTHING;
}

void town_take_event(struct town *town, const struct event *event)
{
    struct body *body = find_body(town, event->actor);
    if (!body) return;
    switch (event->type) {
    case EVENT_ACTION:
        if (event->reason == REASON_DEAD) body_set_health(body, 0, town->now_ms);
        break;
    case EVENT_ATTACK: strike(town, body, event->target); break;
    case EVENT_RESET: body_heal(body, town->now_ms); break;
    case EVENT_CRIME:
        if (is_player(event->target)) set_bounty(town, town->player.bounty + event->bounty);
        break;
    case EVENT_ARRIVED:
        if (is_player(event->target) && !town->player.fine_ms)
            town->player.fine_ms = town->now_ms + ARREST_MS;
        break;
    case EVENT_REMOVED: mark_removed(town, body); break;
    default: break; /* the rest are for a game with something to draw */
    }
}

static void begin_scene(struct town *town, const struct scene *scene)
{
    town->scene = scene;
    town->outbox.space = true;
    /* An entry that gives `asleep` again sends a woken NPC back to sleep, once it is no longer busy. */
    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++)
        if (body_is_alive(body) && (body->character->sleeps || body == &town->bodies[PLAYER]))
            body_note_change(body);

    if (scene->start_ms == 0) body_heal(&town->bodies[PLAYER], town->now_ms);
    if (body_is_alive(&town->bodies[PLAYER])) do_deed(town, scene);
}

static void respawn(struct town *town, struct body *body)
{
    /* It may have been removed along with its space. */
    if (body->is_removed) town->outbox.space = true;
    body_spawn(body);
    if (body != &town->bodies[PLAYER]) return;
    town->player.position = body->home;
    call_truce(town, body);
}

static void play_player(struct town *town)
{
    player_play_frame(&town->player, town->scene);
    town->outbox.moves = true;
    if (!town->player.fine_ms || town->now_ms < town->player.fine_ms) return;
    town->player.fine_ms = 0;
    set_bounty(town, 0);
    call_truce(town, &town->bodies[PLAYER]);
}

void town_play_frame(struct town *town)
{
    town->now_ms += FRAME_MS;
    const struct scene *scene = script_scene_at(town->now_ms);
    if (scene != town->scene) begin_scene(town, scene);
    if (body_is_alive(&town->bodies[PLAYER])) play_player(town);

    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++) {
        struct vec3 home = script_home_at(body->character, town->now_ms);
        if (body_is_alive(body) && !vec3_equal(home, body->home)) body_note_change(body);
        body->home = home;
        if (!body_is_alive(body) && town->now_ms >= body->return_ms) respawn(town, body);
    }
}
