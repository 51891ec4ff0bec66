/* What the game may change of an actor. It is read from the world in each turn, and only what then differs is
 * sent, so the game has no copy with which to write over what somebody else has set. */
#pragma once

#include "base/buffer.h"
#include "rules/actor.h"

struct body {
    const struct actor *actor;
    struct vec3 position, facing;
    double health, bounty;
    double wounds;     /* the health that blows have taken since anyone else set it */
    double returns_at; /* the world time at which it lives again, or 0 */
    bool dead, sneaking, weapon_drawn;
};

struct body body_read(const struct actor *actor);

/* Whether anything differs from the actor; and writes that as an entry of `actors`. */
bool body_has_changed(const struct body *body);
void body_write_changes(struct buffer *out, const struct body *body);

static inline bool body_is_alive(const struct body *body)
{
    return body->health > 0 && !body->dead;
}

void body_hurt(struct body *body, double damage);

/* Stops at its `max_health`. */
void body_heal(struct body *body, double amount);

/* Puts it at its home, with the health that it had before it was wounded. */
void body_revive(struct body *body);
