#include "demo/town.h"

#include "demo/npc.h"
#include "demo/player.h"

#include <stdio.h>
#include <string.h>

void town_reset(struct town *town)
{
    *town = (struct town){.beat = script_beat_at(0), .outbox.space = true};
    for (int i = 0; i < CAST_SIZE; i++) {
        town->bodies[i].part = &cast[i];
        body_spawn(&town->bodies[i]);
    }
}

static void begin_beat(struct town *town, const struct beat *beat)
{
    if (beat->stormy != town->beat->stormy) town->outbox.space = true;
    if (script_opens_with(beat))
        for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++)
            body_set_health(body, body->part->breed->health, town->now_ms);
    town->beat = beat;
    player_begin_beat(town);
}

static void bring_back(struct town *town, struct body *body)
{
    /* It may have been removed along with its space. */
    if (body->is_removed) town->outbox.space = true;
    body_spawn(body);
    if (body == &town->bodies[PLAYER]) town_call_truce(town, body);
}

void town_advance(struct town *town)
{
    town->now_ms += FRAME_MS;
    town->outbox.moves = true;
    const struct beat *beat = script_beat_at(town->now_ms);
    if (beat != town->beat) begin_beat(town, beat);

    for (struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++) {
        if (!body_is_alive(body)) {
            if (town->now_ms >= body->return_ms) bring_back(town, body);
        } else if (body == &town->bodies[PLAYER]) {
            player_act(town);
        } else {
            npc_act(town, body);
        }
    }
}

struct body *town_find(struct town *town, const char *id)
{
    for (int i = 0; i < CAST_SIZE; i++)
        if (strcmp(cast[i].id, id) == 0) return &town->bodies[i];
    return NULL;
}

/* Only a very long step of the clock fills the outbox, and its blows are stale by then. */
static void report(struct town *town, const char *type, const char *actor, const char *target, double damage)
{
    if (town->outbox.report_count >= MAX_TOWN_REPORTS) return;
    struct town_report *entry = &town->outbox.reports[town->outbox.report_count++];
    *entry = (struct town_report){type, actor, .damage = damage};
    snprintf(entry->target, sizeof entry->target, "%s", target);
}

void town_strike(struct town *town, const struct body *attacker, const char *target)
{
    double damage = attacker->part->breed->damage;
    report(town, "hit", attacker->part->id, target, damage);
    struct body *victim = town_find(town, target);
    if (victim) body_set_health(victim, victim->health - damage, town->now_ms);
}

void town_call_truce(struct town *town, const struct body *body)
{
    report(town, "truce", body->part->id, "", 0);
}
