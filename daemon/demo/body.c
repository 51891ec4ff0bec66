#include "demo/body.h"

#include "api/json/json_out.h"
#include "rules/vars.h"

/* The game's notes on an actor are among its `vars`, where the inspector's player reads and adds to them. The
 * wounds count for as long as the health is what the last blow or healing left. */
#define WOUNDS "wounds"
#define HEALTH_LEFT "health_left"
#define RETURNS_AT "returns_at"

struct body body_read(const struct actor *actor)
{
    double health = actor_cell(actor, ACTOR_HEALTH)->number;
    return (struct body){.actor = actor,
                         .position = actor_position(actor),
                         .facing = actor->facing,
                         .health = health,
                         .bounty = actor_cell(actor, ACTOR_BOUNTY)->number,
                         .wounds = health == actor_var(actor, HEALTH_LEFT) ? actor_var(actor, WOUNDS) : 0,
                         .returns_at = actor_var(actor, RETURNS_AT),
                         .dead = actor_cell(actor, ACTOR_DEAD)->flag,
                         .sneaking = actor_cell(actor, ACTOR_SNEAKING)->flag,
                         .weapon_drawn = actor_cell(actor, ACTOR_WEAPON_DRAWN)->flag};
}

static bool notes_differ(const struct body *a, const struct body *b)
{
    return a->health != b->health || a->wounds != b->wounds || a->returns_at != b->returns_at;
}

bool body_has_changed(const struct body *body)
{
    struct body was = body_read(body->actor);
    return notes_differ(body, &was) || !vec3_equal(body->position, was.position) ||
           !vec3_equal(body->facing, was.facing) || body->bounty != was.bounty || body->dead != was.dead ||
           body->sneaking != was.sneaking || body->weapon_drawn != was.weapon_drawn;
}

/* One that is whole again follows its template again. */
static void write_health(struct buffer *out, const struct body *body)
{
    if (body->health == body->actor->base->cells[ACTOR_HEALTH].number)
        out_texts(out, "unset", (struct texts){(const char *[]){"health"}, 1});
    else
        out_exact(out, "health", body->health);
}

void body_write_changes(struct buffer *out, const struct body *body)
{
    struct body was = body_read(body->actor);
    out_object(out, NULL);
    out_text(out, "id", body->actor->id);
    if (!vec3_equal(body->position, was.position))
        out_vector(out, "position", body->position, PRECISION_SHORT);
    if (!vec3_equal(body->facing, was.facing)) out_vector(out, "facing", body->facing, PRECISION_SHORT);
    if (body->health != was.health) write_health(out, body);
    if (body->bounty != was.bounty) out_exact(out, "bounty", body->bounty);
    if (body->dead != was.dead) out_flag(out, "dead", body->dead);
    if (body->sneaking != was.sneaking) out_flag(out, "sneaking", body->sneaking);
    if (body->weapon_drawn != was.weapon_drawn) out_flag(out, "weapon_drawn", body->weapon_drawn);
    if (notes_differ(body, &was)) {
        out_object(out, "vars");
        out_exact(out, WOUNDS, body->wounds);
        out_exact(out, HEALTH_LEFT, body->health);
        out_number(out, RETURNS_AT, body->returns_at);
        out_object_end(out);
    }
    out_object_end(out);
}

void body_hurt(struct body *body, double damage)
{
    double loss = fmin(damage, body->health);
    body->health -= loss;
    body->wounds += loss;
}

static double max_health_of(const struct body *body)
{
    return actor_cell(body->actor, ACTOR_MAX_HEALTH)->number;
}

void body_heal(struct body *body, double amount)
{
    body->health = fmax(body->health, fmin(body->health + amount, max_health_of(body)));
    body->wounds = fmax(body->wounds - amount, 0);
}

void body_revive(struct body *body)
{
    body->health += body->wounds;
    if (body->health <= 0) body->health = max_health_of(body);
    body->wounds = body->returns_at = 0;
    body->dead = false;
    body->position = body->actor->home;
}
