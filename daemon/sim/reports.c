#include "sim/reports.h"

#include "sim/combat.h"
#include "sim/sight.h"

const char *const report_type_names[] = {"hit", "engage", "truce", "sight", NULL};

static bool can_fight(const struct actor *a, const struct actor *b)
{
    return a != b && !actors_are_allies(a, b) && a->filing.space == b->filing.space && actor_in_play(a) &&
           actor_in_play(b);
}

static void set_truce(struct world *world, struct actor *actor, int64_t end_ms)
{
    if (actor->mind.truce_end_ms != end_ms) world_note_unsaved(world, actor, UNSAVED_MIND);
    actor->mind.truce_end_ms = end_ms;
}

static struct opponent *engage(struct world *world, struct actor *actor, struct actor *other)
{
    set_truce(world, actor, 0);
    set_truce(world, other, 0);
    struct opponent *opponent = combat_oppose(world, actor, other);
    world_review_alarm(world, actor);
    return opponent;
}

static void apply_hit(struct world *world, struct actor *actor, struct actor *target, double damage)
{
    bool in_truce = actor_in_truce(actor, world->now_ms) || actor_in_truce(target, world->now_ms);
    if (in_truce && !actor_is_player(actor)) return; /* that blow was already on its way */

    engage(world, target, actor)->threat += damage;
    if (actor_is_player(actor)) engage(world, actor, target);
    target->mind.hit_ms = world->now_ms;
    agenda_note(&world->agenda.victims, target, DUTY_VICTIM);
}

static void apply_truce(struct world *world, struct actor *actor, int64_t duration_ms)
{
    agenda_prompt(world, actor);
    LIST_EACH (attacker, actor->attackers) agenda_prompt(world, *attacker);
    combat_withdraw(world, actor);
    set_truce(world, actor, world->now_ms + duration_ms);
}

static void apply_sight(struct world *world, struct actor *actor, const struct actor *target, bool clear)
{
    if (actor_is_player(actor)) return;
    sight_store_report(world, actor, target, clear);
    sight_stop_waiting(world, actor);
    agenda_stir(world, actor);
}

void report_apply(struct world *world, const struct report *report, struct actor *actor, struct actor *target)
{
    switch (report->type) {
    case REPORT_HIT:
        if (can_fight(actor, target)) apply_hit(world, actor, target, report->damage);
        break;
    case REPORT_ENGAGE:
        if (!can_fight(actor, target)) break;
        engage(world, actor, target);
        agenda_prompt(world, actor);
        break;
    case REPORT_TRUCE:
        apply_truce(world, actor,
                    report->has_duration ? seconds_to_ms(report->duration) : world->settings.forget_after_ms);
        break;
    case REPORT_SIGHT: apply_sight(world, actor, target, report->clear); break;
    }
}
