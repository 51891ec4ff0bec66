#include "demo/turn.h"

#include "rules/vars.h"

struct body *turn_body(struct turn *turn, const char *id)
{
    const struct actor *actor = world_find(turn->world, id);
    for (struct body *body = turn->bodies; body < turn->bodies + turn->body_count; body++)
        if (body->actor == actor) return body;
    if (!actor || turn->body_count == MAX_TURN_BODIES) return NULL;
    turn->bodies[turn->body_count] = body_read(actor);
    return &turn->bodies[turn->body_count++];
}

void turn_report(struct turn *turn, struct turn_report report)
{
    if (turn->report_count < MAX_TURN_REPORTS) turn->reports[turn->report_count++] = report;
}

void turn_strike(struct turn *turn, const struct actor *attacker, const char *target)
{
    struct body *victim = turn_body(turn, target);
    if (!victim || !body_is_alive(victim)) return;
    double damage = fmin(fmax(actor_var(attacker, DAMAGE_VAR), 0), victim->health);
    body_hurt(victim, damage);
    turn_report(turn, (struct turn_report){"hit", attacker->id, target, .damage = damage});
}

void turn_mend(struct turn *turn, const struct actor *healer, const char *target)
{
    struct body *friend = turn_body(turn, target);
    double amount = actor_var(healer, HEALING_VAR);
    if (!friend || !body_is_alive(friend) || amount <= 0) return;
    body_heal(friend, amount);
    turn_report(turn, (struct turn_report){"heal", healer->id, target, .amount = amount});
}
