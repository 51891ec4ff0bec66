/* The tables of weights, and fear. */
#include "tests/unit/reference/model.h"

#define NO(reason) ((struct verdict){0, reason})
#define YES(reason) ((struct verdict){100, reason})

static struct verdict weigh_look(const struct model *model, const struct figure *npc,
                                 const struct figure *other)
{
    if (other->is.incapacitated) return NO(REASON_TARGET_INCAPACITATED);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (npc->is.package == PACKAGE_ACTIVATE) return NO(REASON_PACKAGE);
    if (term_dist(model, npc, other) >= model->settings.look_range) return NO(REASON_TOO_FAR);
    if (*npc->is.leader && strcmp(npc->is.leader, other->id) == 0) return NO(REASON_ESCORT);
    if (*other->is.leader && strcmp(other->is.leader, npc->id) == 0) return NO(REASON_ESCORT);
    if (model->settings.look_duration == 0) return YES(REASON_NEARBY);
    if (npc->action == ACTION_LOOK_AT && npc->target == other)
        return model->now_ms - npc->since_ms < term_ms(model->settings.look_duration)
                   ? YES(REASON_NEARBY)
                   : NO(REASON_LOOKED_ENOUGH);
    if (term_player(other)) {
        LIST_EACH (look, npc->looks)
            if (look->of == other && model_look_is_recent(model, look->ms)) return NO(REASON_LOOKED_LATELY);
        return YES(REASON_NEARBY);
    }
    if (!model_has_player_near(model, npc)) return NO(REASON_NO_PLAYER_NEAR);
    return model_look_is_recent(model, npc->last_look_ms) ? NO(REASON_LOOKED_LATELY) : YES(REASON_NEARBY);
}

static struct verdict weigh_greet(const struct model *model, const struct figure *npc,
                                  const struct figure *other)
{
    uint8_t package = npc->is.package;
    if (npc->is.kind == KIND_CREATURE) return NO(REASON_CREATURE);
    if (!term_player(other)) return NO(REASON_NOT_PLAYER);
    if (other->is.incapacitated) return NO(REASON_TARGET_INCAPACITATED);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (npc->is.hello == 0) return NO(REASON_NO_HELLO);
    if (package != PACKAGE_WANDER && package != PACKAGE_TRAVEL && package != PACKAGE_PURSUE)
        return NO(REASON_PACKAGE);
    if (figures_have(&npc->greeted, other)) return NO(REASON_ALREADY_GREETED);
    if (term_dist(model, npc, other) >= model->settings.iGreetDistanceMultiplier * npc->is.hello)
        return NO(REASON_TOO_FAR);
    return YES(REASON_HELLO);
}

static bool is_werewolf(const struct figure *actor)
{
    return actor->is.werewolf || (term_player(actor) && actor->is.known_werewolf);
}

static bool is_enemy(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return model_stance(model, npc, other) == STANCE_ENEMY;
}

static bool fights_an_ally(const struct model *model, const struct figure *npc, const struct figure *other)
{
    LIST_EACH (ally, npc->allies)
        if (term_allies(npc, *ally) && (grudge_find(*ally, other) || grudge_find(other, *ally)) &&
            !(term_living(model) && term_guard(npc) && model_is_aggressor(*ally, other)))
            return true;
    return false;
}

static double fight_d(const struct model *model, const struct figure *npc, const struct figure *other)
{
    double dist = term_dist(model, npc, other);
    if (!npc->is.flying && !npc->is.swimming) return dist;
    int up = model->settings.up == UP_Y ? 1 : 2;
    return dist - fabs(npc->is.position.along[up] - other->is.position.along[up]) * term_scale(model);
}

static double urge_of(const struct model *model, const struct figure *npc, const struct figure *other,
                      double d)
{
    const struct settings *settings = &model->settings;
    double disposition = npc->is.disposition;
    const struct pairs *dispositions = npc->is.dispositions;
    for (uint32_t i = 0; dispositions && i < dispositions->count; i++)
        if (strcmp(dispositions->items[i].key, other->id) == 0) disposition = dispositions->items[i].number;

    double urge = npc->is.fight + npc->is.frenzy - npc->is.calm;
    if (is_werewolf(other)) urge += settings->iWerewolfFightMod;
    if (is_enemy(model, npc, other)) urge += settings->enemy_fight_bonus;
    urge += settings->iFightDistanceBase - settings->fFightDistanceMultiplier * d;
    if (npc->is.kind != KIND_CREATURE) urge += settings->fFightDispMult * (50 - disposition);
    return urge;
}

static bool is_a_target(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return term_player(other) || term_sides_with(other, KIND_PLAYER) || is_enemy(model, npc, other);
}

bool model_is_hostile(const struct model *model, const struct figure *npc, const struct figure *other)
{
    enum stance stance = model_stance(model, npc, other);
    return !term_player(npc) && npc->is.calm == 0 && !term_allies(npc, other) && stance != STANCE_IGNORE &&
           stance != STANCE_FEAR && is_a_target(model, npc, other) && urge_of(model, npc, other, 0) >= 100;
}

static bool is_wild(const struct model *model, const struct figure *other)
{
    if (other->is.kind != KIND_CREATURE || term_sides_with(other, KIND_NPC) ||
        term_sides_with(other, KIND_PLAYER))
        return false;
    LIST_EACH (grudge, other->opponents)
        if (!term_living(model) ||
            (grudge->against->is.kind != KIND_CREATURE && !model_is_afraid(model, other, grudge->against)))
            return true;
    return false;
}

static enum reason duty(const struct model *model, const struct figure *guard, const struct figure *other)
{
    const struct writ *writ = model_writ(guard, other);
    if (term_player(other) && other->is.resisting_arrest) return REASON_RESISTING_ARREST;
    if (!term_player(other) && writ && (writ->is_violent || other->is.resisting_arrest))
        return REASON_KNOWN_CULPRIT;
    if (other->opponents.count == 0) return REASON_NONE;
    if (is_wild(model, other)) return REASON_WILD_CREATURE;
    if (is_werewolf(other)) return REASON_WEREWOLF;
    if (guard->is.enforces_warrants && term_player(other) && other->is.death_warrant && !other->is.chargen)
        return REASON_DEATH_WARRANT;
    return model_breaks_peace(model, guard, other) ? REASON_KEEPING_PEACE : REASON_NONE;
}

/* The rows that calm passes over. */
static enum reason provocation(const struct model *model, const struct figure *npc,
                               const struct figure *other, bool ignores)
{
    if (grudge_find(other, npc)) return REASON_SELF_DEFENCE;
    if (ignores) return REASON_NONE;
    if (fights_an_ally(model, npc, other)) return REASON_DEFENDING_ALLY;
    enum reason reason = term_guard(npc) ? duty(model, npc, other) : REASON_NONE;
    return reason == REASON_NONE && model_attacks_a_ward(model, npc, other) ? REASON_PROTECTING : reason;
}

static bool is_calmed(const struct figure *other)
{
    return !term_player(other) && other->is.calm > 0 && other->opponents.count == 0;
}

static struct verdict madness(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return (struct verdict){100 + fmax(model->settings.scan_range - term_dist(model, npc, other), 0) +
                                (npc->target == other ? 140 : 0),
                            REASON_FRENZY};
}

static struct verdict fight_table(const struct model *model, const struct figure *npc,
                                  const struct figure *other)
{
    if (term_opponent(npc, other)) return npc->frenzied ? madness(model, npc, other) : YES(REASON_OPPONENT);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (term_allies(npc, other)) return NO(REASON_ALLY);
    if (term_either_in_truce(model, npc, other)) return NO(REASON_TRUCE);
    if (term_living(model) && is_calmed(other)) return NO(REASON_TARGET_CALMED);
    if (npc->frenzied) return madness(model, npc, other);
    if (term_living(model) && npc->is.calm > 0) return NO(REASON_CALMED);
    bool ignores = model->settings.relations && model_stance(model, npc, other) == STANCE_IGNORE;
    enum reason reason = npc->is.calm > 0 ? REASON_NONE : provocation(model, npc, other, ignores);
    if (reason != REASON_NONE) return YES(reason);
    if (ignores) return NO(REASON_IGNORED);
    if (!is_a_target(model, npc, other)) return NO(REASON_NOT_A_TARGET);
    double urge = urge_of(model, npc, other, fight_d(model, npc, other));
    return urge >= 100 ? (struct verdict){urge, REASON_AGGRESSION} : NO(REASON_BELOW_THRESHOLD);
}

struct verdict model_law_table(const struct model *model, const struct figure *npc,
                               const struct figure *other, bool is_concealed)
{
    const struct writ *writ = model_writ(npc, other);
    if (npc->is.kind == KIND_CREATURE) return NO(REASON_CREATURE);
    if (npc->is.alarm == 0) return NO(REASON_NO_ALARM);
    if (!npc->is.guard) return NO(REASON_NOT_GUARD);
    if (!term_player(other) && (!writ || writ->is_violent)) return NO(REASON_NOT_PLAYER);
    if (other->is.incapacitated) return NO(REASON_TARGET_INCAPACITATED);
    if (is_concealed) return NO(REASON_CONCEALED);
    if (term_allies(npc, other)) return NO(REASON_ALLY);
    if (other->is.resisting_arrest) return NO(REASON_RESISTING_ARREST);
    if (term_living(model) && npc->is.calm > 0) return NO(REASON_CALMED);
    bool is_petty = other->is.bounty < model->settings.iCrimeThreshold;
    double sum = npc->is.alarm + 0.1 * other->is.bounty;
    if (!is_petty && sum >= 100) return (struct verdict){sum, REASON_WANTED};
    if (writ) return YES(REASON_KNOWN_CULPRIT);
    if (model_breaks_peace(model, npc, other)) return YES(REASON_KEEPING_PEACE);
    return NO(is_petty ? REASON_PETTY_BOUNTY : REASON_BELOW_THRESHOLD);
}

static bool fears(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return model->settings.relations && !npc->frenzied && model_stance(model, npc, other) == STANCE_FEAR;
}

static struct verdict weigh_flee(const struct model *model, const struct figure *npc,
                                 const struct figure *other)
{
    if (!fears(model, npc, other)) return NO(REASON_NOT_FEARED);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (term_allies(npc, other)) return NO(REASON_ALLY);
    if (model_leaves_alone(model, npc, other)) return NO(REASON_GIVEN_UP);
    return model_is_far_enough(model, npc, other) ? NO(REASON_FAR_ENOUGH)
                                                  : (struct verdict){1000, REASON_FEARED};
}

static struct verdict weigh_pursuit(const struct model *model, enum action action, const struct figure *npc,
                                    const struct figure *other)
{
    struct verdict verdict = action == ACTION_FIGHT
                                 ? fight_table(model, npc, other)
                                 : model_law_table(model, npc, other, term_concealed(other));
    if (verdict.weight == 0 || term_opponent(npc, other)) return verdict;
    double territory = model->settings.territory;
    if (verdict.reason == REASON_AGGRESSION && territory > 0 && !term_player(other) &&
        !term_sides_with(npc, KIND_PLAYER) &&
        term_span(other->is.position, term_home(npc)) * term_scale(model) > territory)
        return NO(REASON_OUTSIDE_TERRITORY);
    if (model_leaves_alone(model, npc, other)) return NO(REASON_GIVEN_UP);
    if (action == ACTION_FIGHT && model_is_afraid(model, npc, other) &&
        model_is_far_enough(model, npc, other))
        return NO(REASON_FAR_ENOUGH);
    return model_only_glimpses(model, npc, other) ? NO(REASON_GLIMPSED) : verdict;
}

struct verdict model_weigh(const struct model *model, enum action action, const struct figure *npc,
                           const struct figure *other)
{
    switch (action) {
    case ACTION_LOOK_AT: return weigh_look(model, npc, other);
    case ACTION_GREET: return weigh_greet(model, npc, other);
    case ACTION_FLEE: return weigh_flee(model, npc, other);
    default: return weigh_pursuit(model, action, npc, other);
    }
}

static double fear_of(const struct model *model, const struct figure *npc, const struct figure *other)
{
    const struct settings *settings = &model->settings;
    double rating = term_flee_rating(npc);
    if (rating >= 100) return rating;
    double base = (1 - term_ratio(npc->is.health, npc->is.max_health)) * settings->fAIFleeHealthMult +
                  rating * settings->fAIFleeFleeMult;
    double d = npc->action == ACTION_FLEE ? 0 : fight_d(model, npc, other);
    return base == 0 ? 0 : base + (settings->iFightDistanceBase - settings->fFightDistanceMultiplier * d);
}

bool model_is_afraid(const struct model *model, const struct figure *npc, const struct figure *other)
{
    if (npc->frenzied) return false;
    bool keeps_running = model->settings.commitment > 0 && npc->action == ACTION_FLEE;
    return fear_of(model, npc, other) >= (keeps_running ? 90 : 100) || fears(model, npc, other);
}

static bool is_coming_on(const struct model *model, const struct figure *npc, const struct figure *other)
{
    if (npc->action != ACTION_FLEE || npc->target != other || !npc->has_chase) return false;
    return (term_span(npc->is.position, npc->chase.seen_at) -
            term_span(npc->is.position, other->is.position)) *
               term_scale(model) >
           7;
}

bool model_is_far_enough(const struct model *model, const struct figure *npc, const struct figure *other)
{
    double share = npc->action == ACTION_FLEE && npc->target == other ? 1 : 0.8;
    return npc->is.safe_distance > 0 && !is_coming_on(model, npc, other) &&
           term_span(npc->is.position, other->is.position) >= share * npc->is.safe_distance;
}

bool model_has_escaped(struct model *model, const struct figure *npc, const struct figure *other,
                       int64_t seen_ms)
{
    if (npc->action != ACTION_FLEE || npc->is.safe_distance == 0 || term_hit_within(model, npc, 3500))
        return false;
    return (term_span(npc->is.position, other->is.position) >= npc->is.safe_distance &&
            !is_coming_on(model, npc, other)) ||
           (model->now_ms - seen_ms >= 5000 && !model_perceives(model, npc, other));
}
