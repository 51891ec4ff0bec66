/* The four tables of weights, and fear. */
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
    return YES(REASON_NEARBY);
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
    const struct pairs *enemies = model->settings.enemies;
    for (uint32_t i = 0; enemies && *npc->is.faction && i < enemies->count; i++)
        if (strcmp(enemies->items[i].key, npc->is.faction) == 0 &&
            strcmp(enemies->items[i].text, other->is.faction) == 0)
            return true;
    return false;
}

static bool fights_an_ally(const struct figure *npc, const struct figure *other)
{
    LIST_EACH (grudge, other->opponents)
        if (term_allies(npc, grudge->against)) return true;
    LIST_EACH (ally, npc->allies)
        if (grudge_find(*ally, other)) return true;
    return false;
}

static bool has_ally_in_play(const struct figure *actor, enum kind kind)
{
    LIST_EACH (ally, actor->allies)
        if ((*ally)->is.kind == kind && term_in_play(*ally)) return true;
    return false;
}

static double fight_d(const struct model *model, const struct figure *npc, const struct figure *other)
{
    double dist = term_dist(model, npc, other);
    if (!npc->is.flying && !npc->is.swimming) return dist;
    int up = model->settings.up == UP_Y ? 1 : 2;
    return dist - fabs(npc->is.position.along[up] - other->is.position.along[up]) * term_scale(model);
}

static double urge_of(const struct model *model, const struct figure *npc, const struct figure *other)
{
    const struct settings *settings = &model->settings;
    double disposition = npc->is.disposition;
    const struct pairs *dispositions = npc->is.dispositions;
    for (uint32_t i = 0; dispositions && i < dispositions->count; i++)
        if (strcmp(dispositions->items[i].key, other->id) == 0) disposition = dispositions->items[i].number;

    double urge = npc->is.fight + npc->is.frenzy - npc->is.calm;
    if (is_werewolf(other)) urge += settings->iWerewolfFightMod;
    if (is_enemy(model, npc, other)) urge += settings->enemy_fight_bonus;
    urge += settings->iFightDistanceBase - settings->fFightDistanceMultiplier * fight_d(model, npc, other);
    if (npc->is.kind != KIND_CREATURE) urge += settings->fFightDispMult * (50 - disposition);
    return urge;
}

/* The rows that calm passes over. */
static enum reason provocation(const struct figure *npc, const struct figure *other)
{
    if (grudge_find(other, npc)) return REASON_SELF_DEFENCE;
    if (fights_an_ally(npc, other)) return REASON_DEFENDING_ALLY;
    if (!npc->is.guard || npc->is.kind != KIND_NPC) return REASON_NONE;
    if (term_player(other) && other->is.resisting_arrest) return REASON_RESISTING_ARREST;
    if (other->opponents.count == 0) return REASON_NONE;
    if (other->is.kind == KIND_CREATURE && !has_ally_in_play(other, KIND_NPC) &&
        !has_ally_in_play(other, KIND_PLAYER))
        return REASON_WILD_CREATURE;
    if (is_werewolf(other)) return REASON_WEREWOLF;
    if (npc->is.enforces_warrants && term_player(other) && other->is.death_warrant && !other->is.chargen)
        return REASON_DEATH_WARRANT;
    return REASON_NONE;
}

static struct verdict weigh_fight(const struct model *model, const struct figure *npc,
                                  const struct figure *other)
{
    if (term_opponent(npc, other)) return YES(REASON_OPPONENT);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (term_allies(npc, other)) return NO(REASON_ALLY);
    if (term_either_in_truce(model, npc, other)) return NO(REASON_TRUCE);
    enum reason reason = npc->is.calm > 0 ? REASON_NONE : provocation(npc, other);
    if (reason != REASON_NONE) return YES(reason);
    if (!term_player(other) && !has_ally_in_play(other, KIND_PLAYER) && !is_enemy(model, npc, other))
        return NO(REASON_NOT_A_TARGET);
    double urge = urge_of(model, npc, other);
    return urge >= 100 ? (struct verdict){urge, REASON_AGGRESSION} : NO(REASON_BELOW_THRESHOLD);
}

static struct verdict weigh_law(const struct model *model, const struct figure *npc,
                                const struct figure *other)
{
    if (npc->is.kind == KIND_CREATURE) return NO(REASON_CREATURE);
    if (npc->is.alarm == 0) return NO(REASON_NO_ALARM);
    if (!npc->is.guard) return NO(REASON_NOT_GUARD);
    if (!term_player(other)) return NO(REASON_NOT_PLAYER);
    if (other->is.incapacitated) return NO(REASON_TARGET_INCAPACITATED);
    if (term_concealed(other)) return NO(REASON_CONCEALED);
    if (term_allies(npc, other)) return NO(REASON_ALLY);
    if (other->is.resisting_arrest) return NO(REASON_RESISTING_ARREST);
    if (other->is.bounty < model->settings.iCrimeThreshold) return NO(REASON_PETTY_BOUNTY);
    double sum = npc->is.alarm + 0.1 * other->is.bounty;
    return sum >= 100 ? (struct verdict){sum, REASON_WANTED} : NO(REASON_BELOW_THRESHOLD);
}

struct verdict model_weigh(const struct model *model, enum action action, const struct figure *npc,
                           const struct figure *other)
{
    switch (action) {
    case ACTION_LOOK_AT: return weigh_look(model, npc, other);
    case ACTION_GREET: return weigh_greet(model, npc, other);
    case ACTION_FIGHT: return weigh_fight(model, npc, other);
    default: return weigh_law(model, npc, other);
    }
}

double model_fear(const struct model *model, const struct figure *npc, const struct figure *other)
{
    const struct settings *settings = &model->settings;
    double rating = npc->is.flee + npc->is.demoralize - npc->is.rally;
    if (rating >= 100) return rating;
    double base = (1 - term_ratio(npc->is.health, npc->is.max_health)) * settings->fAIFleeHealthMult +
                  rating * settings->fAIFleeFleeMult;
    double d = npc->action == ACTION_FLEE ? 0 : fight_d(model, npc, other);
    return base == 0 ? 0 : base + (settings->iFightDistanceBase - settings->fFightDistanceMultiplier * d);
}
