#include "rules/rules.h"

double law_bounty_term(const struct actor *player)
{
    return 0.1 * player->bounty;
}

struct verdict law_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (npc->kind == KIND_CREATURE) return declined(REASON_CREATURE);
    if (npc->alarm == 0) return declined(REASON_NO_ALARM);
    if (!npc->guard) return declined(REASON_NOT_GUARD);
    if (!actor_is_player(other)) return declined(REASON_NOT_PLAYER);
    if (other->incapacitated) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(npc, other)) return declined(REASON_ALLY);
    if (other->resisting_arrest) return declined(REASON_RESISTING_ARREST);
    if (other->bounty < encounter->settings->iCrimeThreshold) return declined(REASON_PETTY_BOUNTY);

    double weight = npc->alarm + law_bounty_term(other);
    return weight >= FULL_WEIGHT ? weighed(weight, REASON_WANTED) : declined(REASON_BELOW_THRESHOLD);
}
