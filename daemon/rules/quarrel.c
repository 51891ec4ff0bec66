#include "rules/rules.h"

static bool is_aggressor(const struct actor *actor)
{
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (opponent->part == PART_AGGRESSOR) return true;
    return false;
}

struct quarrel quarrel_between(const struct actor *attacker, const struct actor *other)
{
    const struct opponent *ours = attacker ? actor_find_opponent(attacker, other) : NULL;
    const struct opponent *theirs = other ? actor_find_opponent(other, attacker) : NULL;
    return (struct quarrel){
        .attacks = ours,
        .is_attacked = theirs,
        .is_aggressor = (ours && ours->part == PART_AGGRESSOR) || (theirs && theirs->part == PART_VICTIM),
        .has_struck = theirs && theirs->has_struck,
        .other_is_outlaw = other && is_aggressor(other),
    };
}

static bool is_peaceful(const struct encounter *encounter, const struct quarrel *quarrel)
{
    const struct actor *other = encounter->other;
    struct encounter theirs = encounter_beside(encounter, other, encounter->npc);
    return other->kind != KIND_CREATURE && !other->is_frenzied && !quarrel->other_is_outlaw &&
           !fight_is_hostile(&theirs);
}

enum part quarrel_part(const struct encounter *encounter, const struct quarrel *quarrel)
{
    if (quarrel->is_aggressor) return PART_AGGRESSOR;
    if (quarrel->attacks || quarrel->is_attacked) return PART_NONE;
    bool is_on_duty = actor_is_guard(encounter->npc) && !encounter->npc->is_frenzied;
    return !is_on_duty && is_peaceful(encounter, quarrel) ? PART_AGGRESSOR : PART_STARTER;
}

bool quarrel_blow_is_stray(const struct encounter *encounter, const struct quarrel *quarrel)
{
    return encounter->settings->is_living && !actor_is_player(encounter->npc) && !quarrel->attacks &&
           !quarrel->is_attacked;
}

int quarrel_crime(const struct encounter *encounter, const struct quarrel *quarrel, bool kills)
{
    const struct actor *attacker = encounter->npc;
    if (!encounter->settings->is_living || attacker->kind == KIND_CREATURE || attacker->is_frenzied)
        return -1;
    if (kills && actor_memory_of(attacker, MEMORY_WANTED_BY, encounter->other)) return CRIME_MURDER;
    if (quarrel_part(encounter, quarrel) != PART_AGGRESSOR) return -1;
    return kills ? CRIME_MURDER : quarrel->has_struck ? -1 : CRIME_ASSAULT;
}
