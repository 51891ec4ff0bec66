#include "rules/rules.h"

double fear_rating(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct settings *settings = encounter->settings;

    double rating =
        actor_number(npc, ACTOR_FLEE) + actor_number(npc, ACTOR_DEMORALIZE) - actor_number(npc, ACTOR_RALLY);
    if (rating >= FULL_WEIGHT) return rating;

    double wounds = 1 - actor_ratio(npc, ACTOR_HEALTH, ACTOR_MAX_HEALTH);
    double base = wounds * settings->fAIFleeHealthMult + rating * settings->fAIFleeFleeMult;
    if (base == 0) return 0;

    /* Were distance to count while it flees, running away would bring its courage back. */
    double distance = npc->state.action == ACTION_FLEE ? 0 : fight_distance(encounter);
    return base + fight_distance_term(settings, distance);
}
