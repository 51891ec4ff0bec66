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

static inline struct verdict grounds(const struct encounter *encounter, bool must_see)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (npc->kind == KIND_CREATURE) return declined(REASON_CREATURE);
    if (actor_number(npc, ACTOR_ALARM) == 0) return declined(REASON_NO_ALARM);
    if (!actor_flag(npc, ACTOR_GUARD)) return declined(REASON_NOT_GUARD);
    const struct warrant *warrant = actor_memory_of(other, MEMORY_WANTED_BY, npc);
    if (!actor_is_player(other) && (!warrant || warrant->is_violent)) return declined(REASON_NOT_PLAYER);
    if (actor_flag(other, ACTOR_INCAPACITATED)) return declined(REASON_TARGET_INCAPACITATED);
    if (must_see && actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(npc, other)) return declined(REASON_ALLY);
    if (actor_flag(other, ACTOR_RESISTING_ARREST)) return declined(REASON_RESISTING_ARREST);
    if (encounter->settings->is_living && actor_has_calm(npc)) return declined(REASON_CALMED);

    bool is_petty = actor_number(other, ACTOR_BOUNTY) < encounter->settings->iCrimeThreshold;
    double weight = actor_number(npc, ACTOR_ALARM) + bounty_term(other);
    if (!is_petty && weight >= FULL_WEIGHT) return (struct verdict){weight, REASON_WANTED};
    if (warrant) return accepted(REASON_KNOWN_CULPRIT);
    if (provocation_breaks_peace(encounter)) return accepted(REASON_KEEPING_PEACE);
    return declined(is_petty ? REASON_PETTY_BOUNTY : REASON_BELOW_THRESHOLD);
}

bool law_has_grounds(const struct encounter *encounter)
{
    return grounds(encounter, false).weight > 0;
}

struct verdict law_weight(const struct encounter *encounter)
{
    struct verdict verdict = grounds(encounter, true);
    if (verdict.weight == 0 || encounter->is_opponent) return verdict;
    if (patience_leaves_alone(encounter)) return declined(REASON_GIVEN_UP);
    return senses_only_glimpse(encounter) ? declined(REASON_GLIMPSED) : verdict;
}
