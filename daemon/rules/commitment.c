#include "rules/action.h"

static bool still_makes_sense(const struct encounter *encounter)
{
    switch (encounter->npc->state.action) {
    case ACTION_LOOK_AT:
    case ACTION_GREET: return !actor_is_concealed(encounter->other);
    case ACTION_FIGHT: return encounter->is_opponent && !actor_is_concealed(encounter->other);
    case ACTION_UPHOLD_LAW: return law_weight(encounter).weight > 0;
    case ACTION_FLEE:
        return encounter->is_opponent || flee_weight(encounter).weight > 0 || fear_is_far_enough(encounter);
    case ACTION_REPORT: return !actor_has_calm(encounter->npc);
    case ACTION_SEARCH: return encounter->is_opponent;
    default: return false; /* a lead has its own end */
    }
}

bool commitment_holds(const struct encounter *encounter, int urgency, bool perceived)
{
    const struct actor *npc = encounter->npc;
    const struct actor_state *state = &npc->state;
    int64_t commitment_ms = encounter->settings->commitment_ms;
    int64_t age_ms = encounter->now_ms - state->since_ms;

    if (urgency > actions[state->action].urgency) return false;
    if (state->action != ACTION_FIGHT && actor_was_hit_within(npc, age_ms + 1, encounter->now_ms))
        return false;
    bool has_just_lost_sight = actions[state->action].is_chase && !perceived &&
                               urgency < actions[ACTION_FIGHT].urgency &&
                               actor_has_memory(npc, MEMORY_CHASE) &&
                               2 * (encounter->now_ms - chase_of(npc)->seen_ms) <= commitment_ms;
    return (age_ms < commitment_ms || has_just_lost_sight) && still_makes_sense(encounter);
}
