#include "sim/plans.h"

#include "sim/bodies.h"
#include "sim/calls.h"
#include "sim/combat.h"
#include "sim/crimes.h"
#include "sim/errands.h"
#include "sim/mind.h"

static void give_up_on(struct world *world, struct actor *npc, struct actor *other, enum failure failure)
{
    struct given_up *given_up = mind_remember(world, npc, MEMORY_GIVEN_UP, other);
    *given_up = (struct given_up){given_up->actor, world->now_ms, actor_position(other), (uint8_t)failure};
}

static void forget_old_failures(struct world *world, struct actor *npc)
{
    for (uint32_t i = actor_item_count(npc, MEMORY_GIVEN_UP); i-- > 0;) {
        const struct given_up *given_up = (struct given_up *)actor_items(npc, MEMORY_GIVEN_UP) + i;
        const struct actor *other = world_resolve(world, given_up->actor);
        if (other && other->in_play && other->space == npc->space) {
            struct encounter encounter = encounter_between(npc, other, &world->settings, world->now_ms);
            if (!patience_is_restored(&encounter, given_up)) continue;
        }
        mind_remove(world, npc, MEMORY_GIVEN_UP, given_up);
    }
}

void plans_note_failures(struct world *world, struct actor *npc, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    forget_old_failures(world, npc);
    if (plan->retreat == REASON_NONE) return;
    LIST_EACH (kept, scan->opponents) {
        if (plan->fights_on || kept->opponent->actor == plan->given_up) continue;
        enum failure failure = kept->perceived ? FAILURE_OUT_OF_REACH : FAILURE_LOST;
        give_up_on(world, npc, kept->opponent->actor, plan->failure == FAILURE_FLED ? FAILURE_FLED : failure);
    }
    if (plan->given_up) give_up_on(world, npc, plan->given_up, plan->failure);
}

static void retreat(struct world *world, struct actor *npc, const struct plan *plan)
{
    if (plan->fights_on) {
        struct opponent *opponent = actor_find_opponent(npc, plan->given_up);
        if (opponent) combat_drop(world, npc, opponent);
        return;
    }
    combat_drop_all(world, npc);
    if (!world->settings.is_living || (plan->retreat == REASON_GAVE_UP && plan->failure == FAILURE_FLED))
        return;
    struct event event = {
        .type = EVENT_RESET,
        .target = plan->given_up ? plan->given_up->id : "",
        .reason = (uint8_t)plan->retreat,
    };
    world_emit(world, npc, &event);
}

static bool is_same_lead(const struct lead *a, const struct lead *b)
{
    return a->action == b->action && a->reason == b->reason && a->since_ms == b->since_ms &&
           a->until_ms == b->until_ms && a->target.stamp == b->target.stamp && vec3_equal(a->point, b->point);
}

void plans_carry_out(struct world *world, struct actor *npc, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    if (plan->body) bodies_announce(world, npc, plan->body);
    if (errands_can_tell(scan)) crimes_tell(world, npc, plan->culprit, plan->guard);
    crimes_tidy(world, npc);
    if (plan->retreat != REASON_NONE) retreat(world, npc, plan);

    if (plan->lead.action == ACTION_NONE)
        mind_forget(world, npc, MEMORY_LEAD);
    else if (!is_same_lead(&plan->lead, lead_of(npc)))
        *(struct lead *)mind_revise(world, npc, MEMORY_LEAD) = plan->lead;

    if (!plan->has_chase) {
        mind_forget(world, npc, MEMORY_CHASE);
        return;
    }
    *(struct chase *)mind_revise(world, npc, MEMORY_CHASE) = plan->chase;
    mind_forget_about(world, npc, MEMORY_GIVEN_UP, scan->decision.target);
}

void plans_call_for_help(struct world *world, struct actor *npc, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    struct actor *foe = scan->decision.target;
    if (!plan->has_chase || plan->chase.has_called || !actor_find_opponent(npc, foe)) return;
    ((struct chase *)mind_revise(world, npc, MEMORY_CHASE))->has_called = true;
    enum reason reason = scan->chosen.verdict.reason;
    if (reason != REASON_DEFENDING_ALLY && reason != REASON_PROTECTING) calls_make(world, npc, foe);
}
