#include "explain/readiness.h"

#include "explain/overlay.h"
#include "sim/alerts.h"
#include "sim/fields.h"
#include "sim/melee.h"

/* More than there are ways to be unfit. */
#define MAX_FIXES 8

static double health_of(const struct actor *actor)
{
    return actor_ratio(actor, ACTOR_HEALTH, ACTOR_MAX_HEALTH);
}

static bool is_needier(const struct actor *npc, const struct actor *a, const struct actor *b)
{
    if (health_of(a) != health_of(b)) return health_of(a) < health_of(b);
    return vec3_span(actor_position(npc), actor_position(a)) <
           vec3_span(actor_position(npc), actor_position(b));
}

struct arsenal arsenal_of(const struct explanation *explanation)
{
    const struct world *world = explanation->scan->world;
    const struct actor *npc = explanation->scan->npc;
    struct arsenal arsenal = {
        explanation, abilities_choose(world, npc), .try_ms = alerts_next_scan_ms(world, npc),
        .ready_ms = ((const struct attack_times *)actor_recall(npc, MEMORY_ATTACK))->ready_ms};
    if (npc->state.action == ACTION_FIGHT)
        arsenal.try_ms = MIN(arsenal.try_ms, ability_next_try_ms(npc, world->now_ms));
    LIST_EACH (other, *explanation->candidates)
        if (actors_are_friends(npc, *other) &&
            (!arsenal.neediest || is_needier(npc, *other, arsenal.neediest)))
            arsenal.neediest = *other;
    return arsenal;
}

/* Whom it would be used on if it could be, or NULL. */
static const struct actor *find_aim(const struct arsenal *arsenal, const struct ability *ability)
{
    const struct scan *scan = arsenal->explanation->scan;
    const struct actor *npc = scan->npc;
    if (ability->on == ON_SELF) return npc;
    if (ability->on == ON_ENEMY) return npc->state.action == ACTION_FIGHT ? npc->state.target : NULL;
    const struct actor *friend = arsenal->neediest;
    if (!friend || abilities_check(scan->world, npc, ability, friend) == UNFIT_HEALTHY) return friend;
    const struct actor *fitting = abilities_find_friend(scan->world, npc, ability);
    return fitting ? fitting : friend;
}

struct readiness readiness_of(const struct arsenal *arsenal, const struct ability *ability)
{
    const struct scan *scan = arsenal->explanation->scan;
    const struct actor *npc = scan->npc;
    const struct actor *asked = ability->on == ON_SELF ? NULL : arsenal->explanation->target;
    const struct actor *aim = find_aim(arsenal, ability);
    const struct actor *other = asked ? asked : aim;
    struct readiness readiness = {arsenal,
                                  ability,
                                  other,
                                  aim,
                                  ability_check_user(ability, npc, npc->state.action, scan->world->now_ms),
                                  .until_ms = NEVER};
    if (readiness.unfitness == UNFIT_COOLDOWN)
        readiness.until_ms = actor_ready_ms(npc, MEMORY_ABILITY_COOLDOWNS, ability->id);
    if (readiness.unfitness != UNFIT_NONE) return readiness;

    if (ability->on != ON_SELF && !scan_has_at_hand(scan, other))
        readiness.unfitness = UNFIT_NOBODY;
    else if (ability->on != ON_ENEMY || other == aim)
        readiness.unfitness = abilities_check(scan->world, npc, ability, other);
    if (readiness.unfitness != UNFIT_NONE) return readiness;

    if (other != aim) {
        readiness.precedence = PRECEDENCE_OTHER_TARGET;
    } else if (arsenal->use.ability != ability) {
        readiness.precedence = PRECEDENCE_ORDER;
    } else if (scan->world->now_ms < arsenal->ready_ms) {
        readiness.precedence = PRECEDENCE_BUSY;
        readiness.until_ms = arsenal->ready_ms;
    }
    return readiness;
}

const char *readiness_name(const struct readiness *readiness)
{
    static const char *const unfit[] = {
        [UNFIT_NOT_NOW] = "not_fighting", [UNFIT_COOLDOWN] = "cooldown",
        [UNFIT_NOBODY] = "nobody",        [UNFIT_HEALTHY] = "healthy",
        [UNFIT_TOO_FAR] = "too_far",      [UNFIT_TOO_NEAR] = "too_near",
        [UNFIT_NO_PLACE] = "no_place",    [UNFIT_OUT_OF_SIGHT] = "out_of_sight",
    };
    static const char *const fit[] = {"ready", "busy", "order", "other_target"};
    if (readiness->arsenal->explanation->scan->idle) return "out_of_action";
    return readiness->unfitness == UNFIT_NONE ? fit[readiness->precedence] : unfit[readiness->unfitness];
}

/* To the whole number under that share of its maximum; or, where that would kill, to half the share. */
static void wound(struct overlay *overlay, double below)
{
    double bound = below * actor_number(&overlay->actor, ACTOR_MAX_HEALTH);
    overlay_aim(overlay, ACTOR_HEALTH, bound > 1 ? ceil(bound - 1e-9) - 1 : bound / 2);
}

struct remedy remedy_for_ability(const struct readiness *readiness, struct arena *arena)
{
    const struct world *world = readiness->arsenal->explanation->scan->world;
    const struct actor *npc = readiness->arsenal->explanation->scan->npc;
    const struct ability *ability = readiness->ability;
    if (readiness->unfitness < UNFIT_HEALTHY) return (struct remedy){0};
    struct overlay user;
    struct overlay other;
    struct space doorless;
    overlay_init(&user, npc);
    overlay_init(&other, readiness->other);

    const char *door = NULL;
    double farthest = ability->range;
    if (ability->on == ON_ALLY) farthest = MIN(farthest, world->settings.scan_range / world->settings.scale);
    double margin = MIN(overlay_notch(&world->settings), (farthest - ability->min_range) / 2);
    enum unfitness unfitness = readiness->unfitness;
    for (int fixes = 0; fixes < MAX_FIXES && unfitness != UNFIT_NONE && unfitness != UNFIT_NO_PLACE;
         fixes++) {
        double spare = fixes > 0 ? margin : 0; /* in case rounding has left it just outside */
        if (unfitness == UNFIT_HEALTHY) wound(&other, ability->below);
        if (unfitness == UNFIT_TOO_FAR) overlay_place(&other, npc, farthest - spare);
        if (unfitness == UNFIT_TOO_NEAR) overlay_place(&other, npc, ability->min_range + spare);
        if (unfitness == UNFIT_OUT_OF_SIGHT && !door)
            door = remedy_open_door(world, &user, &other, &doorless);
        unfitness = abilities_check(world, &user.actor, ability, &other.actor);
    }
    if ((unfitness != UNFIT_NONE && unfitness != UNFIT_NO_PLACE) || actor_is_dead(&other.actor))
        return (struct remedy){0};

    user.actor.space = other.actor.space = npc->space;
    struct remedy remedy = remedy_between(&user, &other, arena);
    remedy.door = door;
    if (ability->on == ON_ENEMY && ability_is_melee(ability, npc, &world->settings) &&
        !melee_has_place(world, npc, readiness->other)) {
        remedy.max_attackers = melee_count_others(world, npc, readiness->other) + 1;
        remedy.exists = remedy.max_attackers <= setting_fields.fields[SETTING_MAX_ATTACKERS].max;
    }
    return remedy;
}
