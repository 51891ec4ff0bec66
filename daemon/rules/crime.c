#include "rules/rules.h"

bool crime_could_witness(const struct encounter *encounter, const struct actor *victim)
{
    const struct actor *npc = encounter->npc;
    const struct actor *culprit = encounter->other;
    bool is_accomplice = !actor_is_player(culprit) && victim && actors_share_faction(npc, culprit) &&
                         !actors_share_faction(npc, victim);
    return npc->kind == KIND_NPC && actor_is_in_action(npc) && !actors_are_allies(npc, culprit) &&
           !is_accomplice && encounter->distance <= encounter->settings->fAlarmRadius;
}

static bool has_its_wits(const struct actor *npc)
{
    return actor_is_in_action(npc) && !actor_has_calm(npc) && !npc->is_frenzied;
}

bool crime_is_enforcer(const struct actor *npc)
{
    return actor_is_guard(npc) && actor_number(npc, ACTOR_ALARM) != 0 && has_its_wits(npc);
}

bool crime_would_enforce(const struct actor *npc, const struct actor *culprit)
{
    return crime_is_enforcer(npc) && npc != culprit && !actors_are_allies(npc, culprit);
}

bool crime_would_report(const struct actor *witness)
{
    return actor_number(witness, ACTOR_ALARM) >= FULL_WEIGHT && has_its_wits(witness);
}

double crime_bounty(const struct settings *settings, unsigned crime, double value)
{
    return settings->crimes->items[crime].number * (crime == CRIME_THEFT ? value : 1);
}
