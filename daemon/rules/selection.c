#include "rules/rules.h"

/* A rival must do this much more harm than the target to draw the NPC off. */
#define TARGET_THREAT_FACTOR 1.1

static bool is_running_fight(const struct option *option)
{
    return option->action == ACTION_FIGHT && option->is_opponent && option->perceived;
}

static double felt_threat(const struct option *option, const struct actor *target)
{
    return option->other == target ? option->threat * TARGET_THREAT_FACTOR : option->threat;
}

bool selection_prefers(const struct option *a, const struct option *b, const struct actor *target)
{
    if (is_running_fight(a) != is_running_fight(b)) return is_running_fight(a);
    if (a->verdict.weight != b->verdict.weight) return a->verdict.weight > b->verdict.weight;
    if (a->action != b->action) return a->action > b->action;
    if (a->perceived != b->perceived) return a->perceived;
    if (felt_threat(a, target) != felt_threat(b, target))
        return felt_threat(a, target) > felt_threat(b, target);
    if (actor_is_player(a->other) != actor_is_player(b->other)) return actor_is_player(a->other);
    if ((a->other == target) != (b->other == target)) return a->other == target;
    if (a->span != b->span) return a->span < b->span;
    return strcmp(a->other->id, b->other->id) < 0;
}

bool selection_displaces(const struct option *option, const struct option *taken)
{
    return option->verdict.weight > floor(taken->verdict.weight);
}
