#include "rules/rules.h"

static bool keeps_peace(const struct encounter *encounter)
{
    return encounter->settings->is_living && actor_is_guard(encounter->npc);
}

/* A guard does not stand by an ally who is the aggressor. */
static bool stands_by(const struct encounter *encounter, const struct actor *ally)
{
    return actors_are_allies(encounter->npc, ally) &&
           !(keeps_peace(encounter) && quarrel_between(ally, encounter->other).is_aggressor);
}

static bool is_fighting_an_ally(const struct encounter *encounter)
{
    if (!actor_has_allies(encounter->npc)) return false;
    MEMORY_EACH (struct opponent, opponent, encounter->other, MEMORY_OPPONENTS)
        if (stands_by(encounter, opponent->actor)) return true;
    MEMORY_EACH (struct actor *, attacker, encounter->other, MEMORY_ATTACKERS)
        if (stands_by(encounter, *attacker)) return true;
    return false;
}

/* Whether the other means to fight that opponent, rather than run. */
static bool goes_for(const struct encounter *encounter, const struct opponent *opponent)
{
    struct encounter theirs = encounter_beside(encounter, encounter->other, opponent->actor);
    return actor_is_player(encounter->other) || !fear_prevails(&theirs);
}

static bool protects(const struct encounter *encounter, const struct actor *ward)
{
    return relation_stance(encounter->npc, ward, encounter->settings) == STANCE_PROTECT;
}

static bool is_attacking_a_ward(const struct encounter *encounter)
{
    if (!encounter->settings->relations) return false;
    MEMORY_EACH (struct opponent, opponent, encounter->other, MEMORY_OPPONENTS) {
        bool struck_first = opponent->part == PART_STARTER || opponent->part == PART_AGGRESSOR;
        if (struck_first && protects(encounter, opponent->actor) && goes_for(encounter, opponent))
            return true;
    }
    if (keeps_peace(encounter)) return false; /* who never goes for one that only hit back */
    MEMORY_EACH (struct actor *, attacker, encounter->other, MEMORY_ATTACKERS)
        if (actor_find_opponent(*attacker, encounter->other)->has_struck && protects(encounter, *attacker))
            return true;
    return false;
}

static bool is_wild_creature(const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    if (other->kind != KIND_CREATURE || actor_has_person_ally(other)) return false;
    if (!encounter->settings->is_living) return true;
    MEMORY_EACH (struct opponent, opponent, other, MEMORY_OPPONENTS)
        if (opponent->actor->kind != KIND_CREATURE && goes_for(encounter, opponent)) return true;
    return false;
}

static bool is_outlaw(const struct encounter *encounter, const struct actor *victim)
{
    struct encounter with_victim = encounter_beside(encounter, encounter->npc, victim);
    return actor_find_opponent(encounter->npc, victim) ||
           actor_memory_of(victim, MEMORY_WANTED_BY, encounter->npc) || fight_is_hostile(&with_victim);
}

bool provocation_breaks_peace(const struct encounter *encounter)
{
    if (!keeps_peace(encounter)) return false;
    MEMORY_EACH (struct opponent, opponent, encounter->other, MEMORY_OPPONENTS)
        if (opponent->part == PART_AGGRESSOR && !is_outlaw(encounter, opponent->actor) &&
            (encounter->other->kind != KIND_CREATURE || goes_for(encounter, opponent)))
            return true;
    return false;
}

static bool is_dangerous_culprit(const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    const struct warrant *warrant = actor_memory_of(other, MEMORY_WANTED_BY, encounter->npc);
    return warrant && !actor_is_player(other) &&
           (warrant->is_violent || actor_flag(other, ACTOR_RESISTING_ARREST));
}

static enum reason duty_of_guard(const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    if (actor_is_player(other) && actor_flag(other, ACTOR_RESISTING_ARREST)) return REASON_RESISTING_ARREST;
    if (is_dangerous_culprit(encounter)) return REASON_KNOWN_CULPRIT;

    if (!actor_in_combat(other)) return REASON_NONE;
    if (is_wild_creature(encounter)) return REASON_WILD_CREATURE;
    if (actor_is_werewolf(other)) return REASON_WEREWOLF;
    if (actor_flag(encounter->npc, ACTOR_ENFORCES_WARRANTS) && actor_is_player(other) &&
        actor_flag(other, ACTOR_DEATH_WARRANT) && !actor_flag(other, ACTOR_CHARGEN))
        return REASON_DEATH_WARRANT;
    return provocation_breaks_peace(encounter) ? REASON_KEEPING_PEACE : REASON_NONE;
}

enum reason provocation_find(const struct encounter *encounter)
{
    if (actor_find_opponent(encounter->other, encounter->npc)) return REASON_SELF_DEFENCE;
    if (is_fighting_an_ally(encounter)) return REASON_DEFENDING_ALLY;
    enum reason duty = actor_is_guard(encounter->npc) ? duty_of_guard(encounter) : REASON_NONE;
    return duty == REASON_NONE && is_attacking_a_ward(encounter) ? REASON_PROTECTING : duty;
}

bool provocation_avenges(const struct encounter *encounter, const struct actor *victim)
{
    const struct actor *npc = encounter->npc;
    const struct actor *killer = encounter->other;
    if (actor_has_calm(npc) || npc->is_frenzied || relation_is(encounter, STANCE_IGNORE)) return false;
    if (!keeps_peace(encounter)) return protects(encounter, victim);
    /* A person who kills is for the law. */
    return killer->kind == KIND_CREATURE && !actor_has_person_ally(killer) && victim->kind != KIND_CREATURE;
}
