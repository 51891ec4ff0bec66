#include "demo/town.h"

#include <stdio.h>

#define ARREST_MS 2000
#define STONE_RANGE (17 * METRE)
#define LOOT_VALUE 30

void town_reset(struct town *town)
{
    *town = (struct town){.player = {cast[PLAYER].home, cast[PLAYER].facing},
                          .scene = script_scene_at(0),
                          .visibility = script_visibility_at(FIRST_HOUR),
                          .outbox = {.opening = true, .space = true, .visibility = true}};
    for (int i = 0; i < CAST_SIZE; i++) {
        town->bodies[i] = (struct body){.character = &cast[i]};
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

static void mend(struct town *town, const struct body *healer, const char *target, double amount)
{
    report(town, (struct town_report){"heal", healer->character->id, .amount = amount}, target);
    struct body *friend = find_body(town, target);
    if (friend)
        body_set_health(friend, fmin(friend->health + amount, friend->character->archetype->health),
                        town->now_ms);
}

static void carry_out_attack(struct town *town, const struct body *body, const struct event *attack)
{
    const struct skill *skill = attack->ability ? cast_find_skill(body->character, attack->ability) : NULL;
    if (skill && skill->healing > 0)
        mend(town, body, attack->target, skill->healing);
    else
        strike(town, body, attack->target);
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
    player_face(&town->player, find_body(town, scene->victim)->character->home);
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
    case EVENT_ATTACK: carry_out_attack(town, body, event); break;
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

void town_take_hour(struct town *town, double hour)
{
    double visibility = script_visibility_at(hour);
    if (visibility != town->visibility) town->outbox.visibility = true;
    town->visibility = visibility;
}

static void begin_scene(struct town *town, const struct scene *scene)
{
    town->scene = scene;
    town->outbox.space = true;
    struct body *player = &town->bodies[PLAYER];
    if (!body_is_alive(player)) return;
    body_note_change(player);
    if (scene->start_ms == 0) body_heal(player, town->now_ms);
    do_deed(town, scene);
}

static void respawn(struct town *town, struct body *body)
{
    /* It may have been removed along with its space. */
    if (body->is_removed) town->outbox.space = true;
    body_spawn(body);
    if (body != &town->bodies[PLAYER]) return;
    town->player.position = body->character->home;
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

    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++)
        if (!body_is_alive(body) && town->now_ms >= body->return_ms) respawn(town, body);
}
