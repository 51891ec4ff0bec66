#include "sim/walk_trail.h"

#include "rules/action.h"
#include "sim/attention.h"
#include "sim/combat.h"
#include "sim/mind.h"
#include "sim/routes.h"
#include "sim/terrain.h"

struct actor *trail_target(const struct world *world, const struct actor *npc)
{
    const struct trailing *trail = actor_items(npc, MEMORY_TRAIL);
    struct actor *target = trail ? world_resolve(world, trail->target) : NULL;
    return target && target->in_play ? target : NULL;
}

/* The link by which the NPC would go after the target, or NULL. One that it can't have seen used does not
 * count. */
static const struct passage *find_link(struct world *world, const struct actor *npc,
                                       const struct actor *target)
{
    struct place here;
    struct vec3 position = actor_position(npc);
    if (npc->space->passages.count == 0 ||
        !ground_locate(space_ground(world, npc->space), position, INFINITY, &here))
        return NULL;
    struct destination to = routes_destination(world, target->space->id, actor_position(target));
    const struct entrance *entrance =
        routes_first_leg(world, npc->space, &here, &to, NULL, &world->routes.way).entrance;
    if (!entrance) return NULL;
    const struct passage *link = entrance->link;
    if (distance_between(position, link->from, &world->settings) > world->settings.scan_range) return NULL;
    return leash_allows(npc, link->from) ? link : NULL;
}

void trail_go_on(struct world *world, struct actor *npc)
{
    struct actor *target = trail_target(world, npc);
    bool is_fight = ((const struct trailing *)actor_recall(npc, MEMORY_TRAIL))->is_fight;
    bool has_caught_up = target && target->space == npc->space;
    const struct passage *link = target && !has_caught_up ? find_link(world, npc, target) : NULL;
    if (!link) mind_forget(world, npc, MEMORY_TRAIL);
    if (has_caught_up && is_fight) {
        mind_forget(world, npc, MEMORY_LEAD);
        if (!actors_are_allies(npc, target) && !actor_in_truce(target, world->now_ms))
            combat_take_on(world, npc, target, false);
    } else if (has_caught_up || link) {
        attention_draw(world, npc, ACTION_SEARCH, REASON_LOST_SIGHT, target,
                       link ? link->from : actor_position(target));
    }
}

void trail_note_departure(struct world *world, const struct actor *actor)
{
    LINK_EACH (link, actor->watchers) {
        struct actor *npc = CONTAINER_OF(link, struct actor, watching);
        enum action action = npc->state.action;
        if (!actor_has_memory(npc, MEMORY_PATH) || !actor_is_in_action(npc) || actor_has_calm(npc) ||
            !action_is_pursuit(action) || action == ACTION_FLEE)
            continue;
        if (trail_target(world, npc) != actor) {
            if (npc->space == actor->space) continue;
            /* A search with no lead is for an opponent. */
            bool is_fight =
                action == ACTION_FIGHT || (action == ACTION_SEARCH && !actor_has_memory(npc, MEMORY_LEAD));
            *(struct trailing *)mind_revise(world, npc, MEMORY_TRAIL) =
                (struct trailing){ref_to(actor), is_fight};
        }
        trail_go_on(world, npc);
    }
}
