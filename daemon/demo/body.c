#include "demo/body.h"

#define RETURN_AFTER_MS 15000

void body_spawn(struct body *body)
{
    body->health = body->character->archetype->health;
    body->is_removed = false;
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
