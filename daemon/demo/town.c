#include "demo/town.h"

#include <stdio.h>
#include <string.h>

void town_reset(struct town *town)
{
    *town = (struct town){.scene = script_scene_at(0), .outbox.space = true};
    for (int i = 0; i < CAST_SIZE; i++) {
        town->bodies[i].character = &cast[i];
        body_spawn(&town->bodies[i]);
    }
}

struct body *town_find(struct town *town, const char *id)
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

void town_strike(struct town *town, const struct body *attacker, const char *target)
{
    double damage = attacker->character->archetype->damage;
    report(town, "hit", attacker->character->id, target, damage);
    struct body *victim = town_find(town, target);
    if (victim) body_set_health(victim, victim->health - damage, town->now_ms);
}

void town_call_truce(struct town *town, const struct body *body)
{
    report(town, "truce", body->character->id, "", 0);
}
