#include "rules/rules.h"

/* In frenzy the present target counts as this much nearer, so that two at one distance don't take turns. */
#define FRENZY_TARGET_LEAD METRES(2)

static double disposition_toward(const struct actor *npc, const struct actor *other)
{
    const struct pairs *dispositions = actor_cell(npc, ACTOR_DISPOSITIONS)->pairs;
    const struct pair *particular = dispositions ? pairs_find(dispositions, other->id, "") : NULL;
    return particular ? particular->number : actor_number(npc, ACTOR_DISPOSITION);
}

double fight_distance(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    if (!actor_flag(npc, ACTOR_FLYING) && !actor_flag(npc, ACTOR_SWIMMING)) return encounter->distance;
    enum axis up = encounter->settings->up_axis;
    double rise = actor_position(encounter->other).along[up] - actor_position(npc).along[up];
    return encounter->distance - fabs(rise) * encounter->settings->scale;
}

double fight_distance_term(const struct settings *settings, double distance)
{
    return settings->iFightDistanceBase - settings->fFightDistanceMultiplier * distance;
}

static inline double fight_rating(const struct actor *npc)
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

static inline __attribute__((always_inline)) struct urge fight_urge(const struct encounter *encounter,
                                                                    bool is_enemy)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    const struct settings *settings = encounter->settings;

    struct urge urge = {.rating = fight_rating(npc)};
    if (actor_is_werewolf(other)) urge.werewolf = settings->iWerewolfFightMod;
    if (is_enemy) urge.enemy = settings->enemy_fight_bonus;
    urge.distance = fight_distance_term(settings, fight_distance(encounter));
    urge.disposition = disposition_term(npc, settings, disposition_toward(npc, other));
    urge.total = urge.rating + urge.werewolf + urge.enemy + urge.distance + urge.disposition;
    return urge;
}

struct terms fight_terms(const struct encounter *encounter)
{
    struct urge urge = fight_urge(encounter, relation_is(encounter, STANCE_ENEMY));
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

static enum stance stance_in(const struct encounter *encounter)
{
    const struct settings *settings = encounter->settings;
    return settings->relations || settings->enemies
               ? relation_stance(encounter->npc, encounter->other, settings)
               : STANCE_NONE;
}

static inline __attribute__((always_inline)) struct verdict aggression(const struct encounter *encounter,
                                                                       enum stance stance)
{
    const struct actor *other = encounter->other;
    if (!actor_is_player(other) && !actor_has_player_ally(other) && stance != STANCE_ENEMY)
        return declined(REASON_NOT_A_TARGET);
    double urge = fight_urge(encounter, stance == STANCE_ENEMY).total;
    return urge >= FULL_WEIGHT ? (struct verdict){urge, REASON_AGGRESSION} : declined(REASON_BELOW_THRESHOLD);
}

bool fight_is_hostile(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    if (actor_is_player(npc) || actor_has_calm(npc) || actors_are_allies(npc, encounter->other)) return false;
    enum stance stance = stance_in(encounter);
    struct actor beside = *npc;
    actor_pin_copy(&beside, actor_position(encounter->other));
    struct encounter together = encounter_beside(encounter, &beside, encounter->other);
    return stance != STANCE_IGNORE && stance != STANCE_FEAR && aggression(&together, stance).weight > 0;
}

static bool is_calmed(const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    return encounter->settings->is_living && !actor_is_player(other) && actor_has_calm(other) &&
           !actor_in_combat(other);
}

static struct verdict frenzy(const struct encounter *encounter)
{
    double nearness = fmax(encounter->settings->scan_range - encounter->distance, 0);
    bool is_target = actor_original(encounter->other) == encounter->npc->state.target;
    return (struct verdict){FULL_WEIGHT + nearness + (is_target ? FRENZY_TARGET_LEAD : 0), REASON_FRENZY};
}

/* Toward one that is no opponent yet. */
static struct verdict grounds(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(npc, other)) return declined(REASON_ALLY);
    if (actor_in_truce(npc, encounter->now_ms) || actor_in_truce(other, encounter->now_ms))
        return declined(REASON_TRUCE);
    if (is_calmed(encounter)) return declined(REASON_TARGET_CALMED);
    if (npc->is_frenzied) return frenzy(encounter);
    if (encounter->settings->is_living && actor_has_calm(npc)) return declined(REASON_CALMED);

    bool may_provoke = actor_is_fighter(other) || actor_flag(npc, ACTOR_GUARD);
    enum reason provoked = may_provoke && !actor_has_calm(npc) ? provocation_find(encounter) : REASON_NONE;
    if (provoked == REASON_SELF_DEFENCE) return accepted(provoked);
    enum stance stance = stance_in(encounter);
    if (stance == STANCE_IGNORE) return declined(REASON_IGNORED);
    return provoked != REASON_NONE ? accepted(provoked) : aggression(encounter, stance);
}

/* So that a band which has been lured to a town does not stay to sack it. */
static bool is_outside_territory(const struct encounter *encounter)
{
    const struct settings *settings = encounter->settings;
    return settings->territory > 0 && !actor_is_player(encounter->other) &&
           !actor_has_player_ally(encounter->npc) &&
           distance_between(actor_position(encounter->other), actor_home(encounter->npc), settings) >
               settings->territory;
}

struct verdict fight_weight(const struct encounter *encounter)
{
    if (encounter->is_opponent)
        return encounter->npc->is_frenzied ? frenzy(encounter) : accepted(REASON_OPPONENT);
    struct verdict verdict = grounds(encounter);
    if (verdict.weight == 0) return verdict;
    if (verdict.reason == REASON_AGGRESSION && is_outside_territory(encounter))
        return declined(REASON_OUTSIDE_TERRITORY);
    if (patience_leaves_alone(encounter)) return declined(REASON_GIVEN_UP);
    if (fear_is_far_enough(encounter) && fear_prevails(encounter)) return declined(REASON_FAR_ENOUGH);
    return senses_only_glimpse(encounter) ? declined(REASON_GLIMPSED) : verdict;
}
