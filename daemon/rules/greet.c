#include "rules/rules.h"

static bool allows_greeting(enum package package)
{
    return package == PACKAGE_WANDER || package == PACKAGE_TRAVEL || package == PACKAGE_PURSUE;
}

double greet_range(const struct encounter *encounter)
{
    return encounter->settings->iGreetDistanceMultiplier * encounter->npc->hello;
}

double greet_memory_range(const struct encounter *encounter)
{
    return 2 * greet_range(encounter);
}

struct verdict greet_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (npc->kind == KIND_CREATURE) return declined(REASON_CREATURE);
    if (!actor_is_player(other)) return declined(REASON_NOT_PLAYER);
    if (other->incapacitated) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (npc->hello == 0) return declined(REASON_NO_HELLO);
    if (!allows_greeting(npc->package)) return declined(REASON_PACKAGE);
    if (encounter->greeted) return declined(REASON_ALREADY_GREETED);
    if (encounter->distance >= greet_range(encounter)) return declined(REASON_TOO_FAR);
    return accepted(REASON_HELLO);
}

bool greet_is_forgotten(const struct encounter *encounter)
{
    return encounter->distance > greet_memory_range(encounter);
}
