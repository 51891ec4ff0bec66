#include "demo/player.h"

#define ROBBERY_BOUNTY 1500
#define SNEAK_SPEED 100
#define SWING_MS 1200

void player_begin_beat(struct town *town)
{
    struct body *player = &town->bodies[PLAYER];
    enum deed deed = town->beat->deed;
    town->has_robbed = false;
    if (deed == DEED_SURRENDER) {
        town->is_resisting = false;
        town_call_truce(town, player);
    }
    /* Nobody should take five seconds to see that she has gone, or is back. */
    if (deed == DEED_VANISH || deed == DEED_SURRENDER) town->outbox.scan = true;
    body_note_change(player);
}

static double speed_of(const struct body *player, enum gait gait)
{
    if (gait == GAIT_SNEAK) return SNEAK_SPEED;
    return gait == GAIT_RUN ? player->part->breed->run_speed : player->part->breed->walk_speed;
}

static void assault(struct town *town, struct body *player, const struct body *victim)
{
    if (!body_is_alive(victim) || town->has_robbed) return;
    bool is_near = body_approach(player, victim->position, ARMS_LENGTH, speed_of(player, town->beat->gait));
    if (!is_near || town->now_ms < player->busy_until_ms) return;

    town_strike(town, player, victim->part->id);
    player->busy_until_ms = town->now_ms + SWING_MS;
    if (town->beat->deed != DEED_ROB) return;
    town->has_robbed = true;
    town->bounty += ROBBERY_BOUNTY;
    body_note_change(player);
}

void player_act(struct town *town)
{
    struct body *player = &town->bodies[PLAYER];
    const struct beat *beat = town->beat;
    if (beat->victim)
        assault(town, player, town_find(town, beat->victim));
    else
        body_approach(player, beat->goal, 0, speed_of(player, beat->gait));
}

void player_face_arrest(struct town *town)
{
    struct body *player = &town->bodies[PLAYER];
    body_note_change(player);
    town->is_resisting = town->beat->deed == DEED_ROB;
    if (town->is_resisting) return;
    town->bounty = 0;
    town_call_truce(town, player);
}
