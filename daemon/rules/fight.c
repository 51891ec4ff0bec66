#include "rules/rules.h"

static bool is_werewolf(const struct actor *actor)
{
    return actor_flag(actor, ACTOR_WEREWOLF) ||
           (actor_is_player(actor) && actor_flag(actor, ACTOR_KNOWN_WEREWOLF));
}

static bool is_enemy(const struct encounter *encounter)
{
    const struct pairs *enemies = encounter->settings->enemies;
    return enemies && pairs_find(enemies, actor_name(encounter->npc, ACTOR_FACTION),
                                 actor_name(encounter->other, ACTOR_FACTION));
}

static bool is_fighting_an_ally(const struct actor *npc, const struct actor *other)
{
    if (!actor_has_allies(npc)) return false;
    MEMORY_EACH (struct opponent, opponent, other, MEMORY_OPPONENTS)
        if (actors_are_allies(npc, opponent->actor)) return true;
    MEMORY_EACH (struct actor *, attacker, other, MEMORY_ATTACKERS)
        if (actors_are_allies(npc, *attacker)) return true;
    return false;
}

/* The rows that calm passes over. */
static enum reason provocation(const struct actor *npc, const struct actor *other)
{
    if (actor_find_opponent(other, npc)) return REASON_SELF_DEFENCE;
    if (is_fighting_an_ally(npc, other)) return REASON_DEFENDING_ALLY;

    if (npc->kind != KIND_NPC || !actor_flag(npc, ACTOR_GUARD)) return REASON_NONE;
    if (actor_is_player(other) && actor_flag(other, ACTOR_RESISTING_ARREST)) return REASON_RESISTING_ARREST;

    if (!actor_in_combat(other)) return REASON_NONE;
    if (other->kind == KIND_CREATURE && !actor_has_person_ally(other)) return REASON_WILD_CREATURE;
    if (is_werewolf(other)) return REASON_WEREWOLF;
    if (actor_flag(npc, ACTOR_ENFORCES_WARRANTS) && actor_is_player(other) &&
        actor_flag(other, ACTOR_DEATH_WARRANT) && !actor_flag(other, ACTOR_CHARGEN))
        return REASON_DEATH_WARRANT;
    return REASON_NONE;
}

static double disposition_toward(const struct actor *npc, const struct actor *other)
{
    const struct pair *particular = pairs_find(actor_cell(npc, ACTOR_DISPOSITIONS)->pairs, other->id, "");
    return particular ? particular->number : actor_number(npc, ACTOR_DISPOSITION);
}

double fight_distance(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    if (!actor_flag(npc, ACTOR_FLYING) && !actor_flag(npc, ACTOR_SWIMMING)) return encounter->distance;
    enum axis up = encounter->settings->up_axis;
    double rise = encounter->other->position.along[up] - npc->position.along[up];
    return encounter->distance - fabs(rise) * encounter->settings->scale;
}

double fight_distance_term(const struct settings *settings, double distance)
{
    return settings->iFightDistanceBase - settings->fFightDistanceMultiplier * distance;
}

static double fight_rating(const struct actor *npc)
{
    return actor_number(npc, ACTOR_FIGHT) + actor_number(npc, ACTOR_FRENZY) - actor_number(npc, ACTOR_CALM);
}

static double disposition_term(const struct actor *npc, const struct settings *settings, double disposition)
{
    return npc->kind == KIND_CREATURE ? 0 : settings->fFightDispMult * (50 - disposition);
}

struct urge {
    double rating, werewolf, enemy, distance, disposition; /* the terms, in the order they are added */
    double total;
};

static struct urge fight_urge(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    const struct settings *settings = encounter->settings;

    struct urge urge = {.rating = fight_rating(npc)};
    if (is_werewolf(other)) urge.werewolf = settings->iWerewolfFightMod;
    if (is_enemy(encounter)) urge.enemy = settings->enemy_fight_bonus;
    urge.distance = fight_distance_term(settings, fight_distance(encounter));
    urge.disposition = disposition_term(npc, settings, disposition_toward(npc, other));
    urge.total = urge.rating + urge.werewolf + urge.enemy + urge.distance + urge.disposition;
    return urge;
}

struct terms fight_terms(const struct encounter *encounter)
{
    struct urge urge = fight_urge(encounter);
    struct terms terms = {{{"fight", urge.rating}}, 1};
    if (urge.werewolf != 0) terms.items[terms.count++] = (struct term){"werewolf", urge.werewolf};
    if (urge.enemy != 0) terms.items[terms.count++] = (struct term){"enemy", urge.enemy};
    terms.items[terms.count++] = (struct term){"distance", urge.distance};
    terms.items[terms.count++] = (struct term){"disposition", urge.disposition};
    return terms;
}

static bool urge_fades_evenly(const struct actor *npc, const struct settings *settings)
{
    return !actor_flag(npc, ACTOR_FLYING) && !actor_flag(npc, ACTOR_SWIMMING) &&
           !actor_cell(npc, ACTOR_DISPOSITIONS)->pairs && settings->fFightDistanceMultiplier > 0;
}

static double greatest_enemy_term(const struct settings *settings, bool has_enemies)
{
    return has_enemies ? MAX(settings->enemy_fight_bonus, 0) : 0;
}

/* Added up in the order of fight_urge(), so that it rounds alike. */
double fight_ceiling(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double distance)
{
    if (!urge_fades_evenly(npc, settings)) return INFINITY;
    return fight_rating(npc) + greatest_enemy_term(settings, has_enemies) +
           fight_distance_term(settings, distance) +
           disposition_term(npc, settings, actor_number(npc, ACTOR_DISPOSITION));
}

double fight_horizon(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double weight)
{
    if (!urge_fades_evenly(npc, settings)) return INFINITY;
    double rating = fight_rating(npc);
    double enemy = greatest_enemy_term(settings, has_enemies);
    double dislike = disposition_term(npc, settings, actor_number(npc, ACTOR_DISPOSITION));
    double rounding =
        1e-9 * (fabs(rating) + enemy + fabs(dislike) + fabs(settings->iFightDistanceBase) + weight);
    return (rating + enemy + dislike + settings->iFightDistanceBase + rounding - weight) /
           settings->fFightDistanceMultiplier;
}

struct verdict fight_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (encounter->is_opponent) return accepted(REASON_OPPONENT);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(npc, other)) return declined(REASON_ALLY);
    if (actor_in_truce(npc, encounter->now_ms) || actor_in_truce(other, encounter->now_ms))
        return declined(REASON_TRUCE);

    enum reason provoked = actor_number(npc, ACTOR_CALM) > 0 ? REASON_NONE : provocation(npc, other);
    if (provoked != REASON_NONE) return accepted(provoked);

    if (!actor_is_player(other) && !actor_has_player_ally(other) && !is_enemy(encounter))
        return declined(REASON_NOT_A_TARGET);
    double urge = fight_urge(encounter).total;
    return urge >= FULL_WEIGHT ? (struct verdict){urge, REASON_AGGRESSION} : declined(REASON_BELOW_THRESHOLD);
}
