#include "rules/rules.h"

double fear_rating(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct settings *settings = encounter->settings;

    double rating = npc->flee + npc->demoralize - npc->rally;
    if (rating >= FULL_WEIGHT) return rating;

    double wounds = 1 - stat_ratio(npc->health, npc->max_health);
    double base = wounds * settings->fAIFleeHealthMult + rating * settings->fAIFleeFleeMult;
    if (base == 0) return 0;

    /* Were distance to count while it flees, running away would bring its courage back. */
    double distance = npc->mind.action == ACTION_FLEE ? 0 : fight_distance(encounter);
    return base + fight_distance_term(settings, distance);
}
