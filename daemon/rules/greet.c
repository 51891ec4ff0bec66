#include "rules/rules.h"

static bool allows_greeting(enum package package)
{
    return package == PACKAGE_WANDER || package == PACKAGE_TRAVEL || package == PACKAGE_PURSUE;
}

double greet_range(const struct actor *npc, const struct settings *settings)
{
    return settings->iGreetDistanceMultiplier * actor_number(npc, ACTOR_HELLO);
}

double greet_memory_range(const struct encounter *encounter)
{
    return 2 * greet_range(encounter->npc, encounter->settings);
}

struct verdict greet_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (npc->kind == KIND_CREATURE) return declined(REASON_CREATURE);
    if (!actor_is_player(other)) return declined(REASON_NOT_PLAYER);
    if (actor_flag(other, ACTOR_INCAPACITATED)) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actor_number(npc, ACTOR_HELLO) == 0) return declined(REASON_NO_HELLO);
    if (!allows_greeting(actor_cell(npc, ACTOR_PACKAGE)->choice)) return declined(REASON_PACKAGE);
    if (encounter->greeted) return declined(REASON_ALREADY_GREETED);
    if (encounter->distance >= greet_range(npc, encounter->settings)) return declined(REASON_TOO_FAR);
    return accepted(REASON_HELLO);
}

bool greet_is_forgotten(const struct encounter *encounter)
{
    const struct dated_ref *look = actor_memory_of(encounter->npc, MEMORY_LOOKS, encounter->other);
    return encounter->distance > greet_memory_range(encounter) &&
           !(look && look_is_recent(look->ms, encounter->settings, encounter->now_ms));
}
