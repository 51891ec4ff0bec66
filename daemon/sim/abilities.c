#include "sim/abilities.h"

#include "sim/melee.h"
#include "sim/sight.h"

/* The game is never asked about a friend. */
static bool sees_friend(const struct world *world, const struct actor *npc, const struct actor *other)
{
    return (world->settings.sight == SIGHT_ASK && !sight_find_report(npc, other)) ||
           sight_is_clear(world, npc, other);
}

enum unfitness abilities_check(const struct world *world, const struct actor *npc,
                               const struct ability *ability, const struct actor *other)
{
    struct encounter encounter = encounter_between(npc, other, &world->settings, world->now_ms);
    enum unfitness unfitness = ability_check_target(ability, &encounter);
    if (unfitness != UNFIT_NONE || ability->on == ON_SELF) return unfitness;
    if (ability->on == ON_ALLY) return sees_friend(world, npc, other) ? UNFIT_NONE : UNFIT_OUT_OF_SIGHT;

    if (!sight_is_clear(world, npc, other)) return UNFIT_OUT_OF_SIGHT;
    return !ability_is_melee(ability, npc, &world->settings) || melee_has_place(world, npc, other)
               ? UNFIT_NONE
               : UNFIT_NO_PLACE;
}

struct triage {
    const struct world *world;
    const struct actor *npc;
    const struct ability *ability;
    const struct actor *neediest;
    double ratio, span; /* of that one */
};

static void visit(struct tree_search *search, struct tree_spot *spot)
{
    struct triage *triage = search->context;
    const struct actor *other = space_actor_at(spot);
    double ratio = actor_ratio(other, ACTOR_HEALTH, ACTOR_MAX_HEALTH);
    if (ratio > triage->ratio) return;
    double span = vec3_span(search->centre, actor_position(other));
    if (triage->neediest && ratio == triage->ratio &&
        (span != triage->span ? span > triage->span : strcmp(other->id, triage->neediest->id) > 0))
        return;
    if (abilities_check(triage->world, triage->npc, triage->ability, other) != UNFIT_NONE) return;
    triage->neediest = other;
    triage->ratio = ratio;
    triage->span = span;
}

uint64_t abilities_friend_tags(const struct actor *npc)
{
    const char *faction = actor_name(npc, ACTOR_FACTION);
    if (actor_has_allies(npc)) return TAG_IN_PLAY;
    return *faction ? space_faction_tag(faction) | TAG_PLAYER : 0;
}

const struct actor *abilities_find_friend(const struct world *world, const struct actor *npc,
                                          const struct ability *ability)
{
    const struct settings *settings = &world->settings;
    struct triage triage = {world, npc, ability,
                            .ratio = item_has(ability, ABILITY_BELOW) ? ability->below : 1};
    struct tree_search search = space_search_around(
        npc, MIN(ability->range, settings->scan_range / settings->scale), abilities_friend_tags(npc));
    search.visit = visit;
    search.context = &triage;
    point_tree_search(&npc->space->index, &search);
    return triage.neediest;
}

static const struct actor *find_target(const struct world *world, const struct actor *npc,
                                       const struct ability *ability)
{
    if (ability->on == ON_ALLY) return abilities_find_friend(world, npc, ability);
    const struct actor *other = ability->on == ON_SELF ? npc : npc->state.target;
    return abilities_check(world, npc, ability, other) == UNFIT_NONE ? other : NULL;
}

struct use abilities_choose(const struct world *world, const struct actor *npc)
{
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        if (ability_check_user(ability, npc, npc->state.action, world->now_ms) != UNFIT_NONE) continue;
        const struct actor *target = find_target(world, npc, ability);
        if (target) return (struct use){ability, target};
    }
    return (struct use){0};
}
