/* An actor as the game has it. Of an NPC that is little but its health, since npcd knows where it is. */
#pragma once

#include "demo/cast.h"

/* What the next update must say of a body: nothing, its health and flags, or all that creates it. */
enum unsent { UNSENT_NOTHING, UNSENT_STATUS, UNSENT_ALL };

struct body {
    const struct character *character;
    double health;
    bool is_removed;   /* from the world, by someone else */
    int64_t return_ms; /* when it comes back, if it is dead or removed */
    enum unsent unsent;
};

/* Puts it at its home, in full health. */
void body_spawn(struct body *body);

static inline bool body_is_alive(const struct body *body)
{
    return body->health > 0;
}

void body_set_health(struct body *body, double health, int64_t now_ms);
void body_heal(struct body *body, int64_t now_ms);
void body_note_change(struct body *body);
