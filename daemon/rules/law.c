#include "rules/rules.h"

static double bounty_term(const struct actor *player)
{
    return 0.1 * actor_number(player, ACTOR_BOUNTY);
}

struct terms law_terms(const struct encounter *encounter)
{
    double alarm = actor_number(encounter->npc, ACTOR_ALARM);
    return (struct terms){{{"alarm", alarm}, {"bounty", bounty_term(encounter->other)}}, 2};
}

struct verdict law_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (npc->kind == KIND_CREATURE) return declined(REASON_CREATURE);
    if (actor_number(npc, ACTOR_ALARM) == 0) return declined(REASON_NO_ALARM);
    if (!actor_flag(npc, ACTOR_GUARD)) return declined(REASON_NOT_GUARD);
    if (!actor_is_player(other)) return declined(REASON_NOT_PLAYER);
    if (actor_flag(other, ACTOR_INCAPACITATED)) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(npc, other)) return declined(REASON_ALLY);
    if (actor_flag(other, ACTOR_RESISTING_ARREST)) return declined(REASON_RESISTING_ARREST);
    if (actor_number(other, ACTOR_BOUNTY) < encounter->settings->iCrimeThreshold)
        return declined(REASON_PETTY_BOUNTY);

    double weight = actor_number(npc, ACTOR_ALARM) + bounty_term(other);
    return weight >= FULL_WEIGHT ? (struct verdict){weight, REASON_WANTED} : declined(REASON_BELOW_THRESHOLD);
}
