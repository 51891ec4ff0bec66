#include "sim/calls.h"

#include "rules/action.h"
#include "sim/attention.h"
#include "sim/combat.h"
#include "sim/mind.h"

static bool joins(const struct world *world, const struct actor *npc, const struct actor *caller,
                  const struct actor *foe)
{
    struct encounter encounter = encounter_between(npc, foe, &world->settings, world->now_ms);
    return help_joins(&encounter, caller);
}

static bool comes_to_look(const struct world *world, const struct actor *npc, const struct actor *caller)
{
    return help_comes_to_look(npc, caller, &world->settings) && leash_allows(npc, actor_position(caller)) &&
           attention_is_free(world, npc, ACTION_INVESTIGATE, REASON_CALL_FOR_HELP);
}

static void join(struct world *world, struct actor *npc, const struct actor *caller, struct actor *foe)
{
    struct encounter encounter = encounter_between(npc, foe, &world->settings, world->now_ms);
    struct vec3 seen_at = actor_find_opponent(caller, foe)->seen_at;
    combat_take_on(world, npc, foe, false)->seen_at = seen_at;
    bool is_pursuing = action_is_pursuit(npc->state.action) && actor_has_memory(npc, MEMORY_CHASE);
    struct chase *chase = mind_revise(world, npc, MEMORY_CHASE);
    if (!is_pursuing) *chase = chase_begin(&encounter);
    chase->has_called = true;
}

static uint64_t tags_of_hearers(const struct world *world, const struct actor *caller)
{
    const char *faction = actor_name(caller, ACTOR_FACTION);
    if (actor_has_allies(caller)) return TAG_NPC;
    if (actor_is_player(caller)) return 0;
    return (*faction ? space_faction_tag(faction) : 0) | (world->settings.is_living ? TAG_GUARD : 0);
}

void calls_make(struct world *world, struct actor *caller, struct actor *foe)
{
    double range = actor_number(caller, ACTOR_HELP_RANGE);
    if (range == 0 || caller->is_frenzied) return;
    struct tree_search search = space_search_around(caller, range, tags_of_hearers(world, caller));
    actor_list *hearers = &world->found;
    hearers->count = 0;
    space_collect(caller->space, &search, hearers);

    uint32_t kept = 0;
    LIST_EACH (npc, *hearers)
        if ((*npc)->in_play && !actor_is_player(*npc) && !actor_in_combat(*npc) &&
            (joins(world, *npc, caller, foe) || comes_to_look(world, *npc, caller)))
            hearers->items[kept++] = *npc;
    hearers->count = kept;

    LIST_SORT(*hearers, actor_compare_ids);
    LIST_EACH (item, *hearers) {
        struct actor *npc = *item;
        attention_wake(world, npc, REASON_CALL_FOR_HELP);
        if (joins(world, npc, caller, foe))
            join(world, npc, caller, foe);
        else
            attention_draw(world, npc, ACTION_INVESTIGATE, REASON_CALL_FOR_HELP, NULL,
                           actor_position(caller));
        world_review_timer(world, npc);
        agenda_rouse(&world->agenda, npc);
    }
}
