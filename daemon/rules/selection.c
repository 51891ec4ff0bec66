#include "rules/action.h"

/* A rival must do this much more harm than the target to draw the NPC off. */
#define TARGET_THREAT_FACTOR 1.1

/* A flight from one who is feared ranks with these, and then outweighs them. */
static bool is_running_fight(const struct option *option)
{
    return option->action == ACTION_FLEE || (option->verdict.reason == REASON_OPPONENT && option->perceived);
}

double selection_felt_threat(const struct option *option, const struct actor *target)
{
    return option->other == target ? option->threat * TARGET_THREAT_FACTOR : option->threat;
}

struct ranking selection_rank(const struct option *a, const struct option *b, const struct actor *target)
{
    if (is_running_fight(a) != is_running_fight(b))
        return (struct ranking){is_running_fight(a), BY_RUNNING_FIGHT};
    if (a->verdict.weight != b->verdict.weight)
        return (struct ranking){a->verdict.weight > b->verdict.weight, BY_WEIGHT};
    if (a->action != b->action)
        return (struct ranking){actions[a->action].urgency > actions[b->action].urgency, BY_URGENCY};
    if (a->perceived != b->perceived) return (struct ranking){a->perceived, BY_PERCEPTION};

    double threat_a = selection_felt_threat(a, target);
    double threat_b = selection_felt_threat(b, target);
    if (threat_a != threat_b) return (struct ranking){threat_a > threat_b, BY_THREAT};
    if (actor_is_player(a->other) != actor_is_player(b->other))
        return (struct ranking){actor_is_player(a->other), BY_PLAYER};
    if ((a->other == target) != (b->other == target)) return (struct ranking){a->other == target, BY_TARGET};
    if (a->span != b->span) return (struct ranking){a->span < b->span, BY_DISTANCE};
    return (struct ranking){strcmp(a->other->id, b->other->id) < 0, BY_ID};
}

bool selection_displaces(const struct option *option, const struct option *taken)
{
    return option->verdict.weight > floor(taken->verdict.weight);
}
