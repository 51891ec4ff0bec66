#include "sim/decide.h"

#include "rules/ability.h"
#include "sim/errands.h"
#include "sim/melee.h"
#include "sim/neighbours.h"

#define WAITING_RANGE METRES(10)

static bool perceives(const struct scan *scan, const struct actor *other)
{
    struct encounter encounter = scan_encounter(scan, other);
    return scan_perceives(scan->world, &encounter);
}

/* The NPC's target, if the action toward it is one to tire of and the two are still together. */
static struct actor *pursued(const struct scan *scan)
{
    const struct actor_state *state = &scan->npc->state;
    return action_is_pursuit(state->action) && scan_has_at_hand(scan, state->target) ? state->target : NULL;
}

static void give_up_on(struct scan *scan, struct actor *other, enum action action, enum reason reason)
{
    scan->plan.retreat = reason;
    scan->plan.given_up = other;
    if (action == ACTION_FLEE)
        scan->plan.failure = FAILURE_FLED;
    else if (other && walk_has_no_path(scan->npc, other))
        scan->plan.failure = FAILURE_NO_PATH;
    else
        scan->plan.failure = other && perceives(scan, other) ? FAILURE_OUT_OF_REACH : FAILURE_LOST;
}

static struct lead way_home(const struct scan *scan)
{
    return lead_back(scan->npc, actor_home(scan->npc), &scan->world->settings, scan->world->now_ms);
}

static bool search_has_failed(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    return npc->state.action == ACTION_SEARCH && actor_find_opponent(npc, npc->state.target) &&
           !neighbours_find_opponent(scan, npc->state.target) && !actors_are_allies(npc, npc->state.target) &&
           actor_number(npc, ACTOR_PATIENCE) > 0;
}

/* Step 8. */
static void run_errands(struct scan *scan)
{
    errands_find_guard(scan);
    if (!action_is_idle(scan->decision.action)) return;
    if (search_has_failed(scan)) {
        give_up_on(scan, scan->npc->state.target, ACTION_SEARCH, REASON_LOST_SIGHT);
        scan->plan.lead = way_home(scan);
    } else {
        scan->plan.lead = errands_standing_lead(scan);
    }
    errands_choose(scan);
}

/* Step 9. */
static void commit(struct scan *scan)
{
    const struct actor_state *state = &scan->npc->state;
    const struct decision *decision = &scan->decision;
    if (decision->action == state->action && decision->target == state->target) return;
    if (!scan_has_at_hand(scan, state->target)) return;

    struct encounter encounter = scan_encounter(scan, state->target);
    bool perceived = scan_perceives(scan->world, &encounter);
    bool turns_to_noise = decision->action == ACTION_LOOK_AT && !decision->target;
    scan->plan.put_off = turns_to_noise ? ACTION_INVESTIGATE : decision->action;
    if (!commitment_holds(&encounter, actions[scan->plan.put_off].urgency, perceived)) return;

    struct vec3 point = state->action == ACTION_SEARCH ? actor_search_point(scan->npc)
                        : perceived || !actions[state->action].is_chase
                            ? actor_head(state->target, &scan->world->settings)
                            : chase_of(scan->npc)->seen_at;
    scan->decision = (struct decision){state->action, state->reason, state->target,
                                       state->weight, point,         .perceived = perceived};
    scan->plan.is_committed = true;
    scan->plan.lead = (struct lead){0};
    scan->plan.body = NULL;
}

static bool keeps_track_of_chase(const struct scan *scan)
{
    const struct settings *settings = &scan->world->settings;
    return settings->is_living || settings->commitment_ms > 0 || scan->decision.reason == REASON_FEARED ||
           actor_number(scan->npc, ACTOR_PATIENCE) > 0 || actor_number(scan->npc, ACTOR_HELP_RANGE) > 0 ||
           actor_has_memory(scan->npc, MEMORY_WALK);
}

/* One that it can strike, and so need not go home from. */
static struct actor *opponent_in_reach(const struct scan *scan)
{
    LIST_EACH (kept, scan->opponents) {
        struct actor *other = kept->opponent->actor;
        if (kept->perceived && other != scan->decision.target &&
            vec3_span(actor_position(scan->npc), actor_position(other)) <= actor_reach(scan->npc))
            return other;
    }
    return NULL;
}

static void give_up(struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct settings *settings = &scan->world->settings;
    struct plan *plan = &scan->plan;
    struct actor *next = scan->decision.action == ACTION_FLEE ? NULL : opponent_in_reach(scan);
    give_up_on(scan, scan->decision.target, scan->decision.action, REASON_GAVE_UP);
    plan->lead = (struct lead){0};
    plan->is_committed = false;
    plan->has_chase = plan->fights_on = next != NULL;

    scan->decision = (struct decision){ACTION_NONE, .reason = REASON_GAVE_UP};
    if (next) {
        chase_note_blow(&plan->chase, scan->world->now_ms);
        scan->decision = (struct decision){
            ACTION_FIGHT, REASON_OPPONENT, next, FULL_WEIGHT, actor_head(next, settings), .perceived = true};
    } else if ((plan->failure == FAILURE_OUT_OF_REACH || plan->failure == FAILURE_NO_PATH) &&
               settings->is_living && !actor_has_player_ally(npc)) {
        scan->decision = (struct decision){ACTION_RETURN, REASON_GAVE_UP, .point = actor_home(npc)};
    } else if (plan->failure != FAILURE_FLED) {
        plan->lead = way_home(scan);
        errands_follow_lead(scan);
    }
}

/* Whether only a real attack counts as a blow, and not having its target in reach. That is so for one that
 * may be waiting for its turn; but not for one whose abilities may leave it nothing to use for a while. */
static bool must_really_strike(const struct scan *scan)
{
    const struct settings *settings = &scan->world->settings;
    const struct attack_times *attack = actor_recall(scan->npc, MEMORY_ATTACK);
    if (scan->world->now_ms < attack->end_ms) return false;
    if (!actor_has_abilities(scan->npc)) return true;
    const struct ability *main = ability_main(scan->npc);
    return main && ability_is_regular(main) && ability_is_melee(main, scan->npc, settings);
}

/* Waiting for a turn uses up no patience, and is no blow. */
static void allow_for_turns(const struct scan *scan, const struct encounter *encounter, struct chase *chase)
{
    if (actor_has_memory(scan->npc, MEMORY_CHASE) && must_really_strike(scan))
        chase->blow_ms = chase_of(scan->npc)->blow_ms;
    if (scan->decision.perceived && encounter->distance <= WAITING_RANGE &&
        melee_is_full(scan->world, encounter->other))
        chase->gain_ms = encounter->now_ms;
}

/* Step 10. */
static void pursue(struct scan *scan)
{
    const struct decision *decision = &scan->decision;
    struct encounter encounter = scan_encounter(scan, decision->target);
    scan->plan.has_chase = true;
    scan->plan.chase = chase_go_on(&encounter, decision->action, decision->perceived);
    struct chase *chase = &scan->plan.chase;
    if (decision->action == ACTION_FIGHT && encounter.settings->max_attackers > 0)
        allow_for_turns(scan, &encounter, chase);
    if (encounter.now_ms >= patience_end_ms(scan->npc, chase, decision->action, encounter.settings) ||
        encounter.now_ms >= walk_give_up_ms(scan->npc, decision->target, chase, decision->action))
        give_up(scan);
}

static bool is_turned_back_by_leash(const struct scan *scan)
{
    const struct actor_state *state = &scan->npc->state;
    return scan->world->settings.is_living && scan->decision.reason == REASON_LEASH &&
           state->reason != REASON_LEASH;
}

/* False only if steps 8 to 10 have nothing to go on, as in most scans under the classic rules. */
static bool needs_plan(const struct scan *scan)
{
    const struct settings *settings = &scan->world->settings;
    const memory_mask errands = MEMORY_BIT(MEMORY_LEAD) | MEMORY_BIT(MEMORY_CHASE) |
                                MEMORY_BIT(MEMORY_GIVEN_UP) | MEMORY_BIT(MEMORY_TO_REPORT);
    if (settings->is_living || settings->commitment_ms > 0 || settings->glimpse_range > 0 ||
        scan->npc->remembers & errands)
        return true;
    return (action_is_pursuit(scan->decision.action) || scan->npc->state.action == ACTION_SEARCH) &&
           keeps_track_of_chase(scan);
}

void decide(struct scan *scan, const struct world *world, const struct actor *npc)
{
    scan_choose(scan, world, npc);
    if (scan->has_plan) scan->plan = (struct plan){0};
    scan->has_plan = needs_plan(scan);
    if (!scan->has_plan) return;
    if (is_turned_back_by_leash(scan)) give_up_on(scan, pursued(scan), npc->state.action, REASON_LEASH);
    if (scan->idle || scan->decision.action == ACTION_RETURN) return;

    run_errands(scan);
    if (world->settings.commitment_ms > 0 && scan->chosen.verdict.reason != REASON_TAUNTED) commit(scan);
    if (action_is_pursuit(scan->decision.action) && keeps_track_of_chase(scan)) pursue(scan);
}
