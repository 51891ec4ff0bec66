#include "sim/earshot.h"

#include "sim/sides.h"

/* An update may have thousands of victims in one crowd, all heard by the same NPCs. So once searching around
 * them has cost as much as listing every possible listener would, that list is made, and it shrinks as they
 * are prompted. */
struct audience {
    struct world *world;
    const struct side *side; /* whose members listen; NULL for the guards */
    uint64_t searched;       /* actors found so far */
    uint32_t most_found;     /* by one search */
    bool is_listed;          /* in the world's `named` */
};

static bool is_listening(const struct audience *audience, const struct actor *actor)
{
    return !actor_is_player(actor) && !(actor->filing.duties & DUTY_SCAN) &&
           (audience->side ? actor->side == audience->side : actor->guard);
}

/* Prompts those that hear it, and leaves in the list those that are still listening. */
static void cry_to(const struct audience *audience, const struct actor *victim, actor_list *actors)
{
    const struct settings *settings = &audience->world->settings;
    uint32_t kept = 0;
    LIST_EACH (item, *actors) {
        struct actor *npc = *item;
        if (!is_listening(audience, npc)) continue;
        if (npc->filing.space == victim->filing.space &&
            vec3_span(npc->position, victim->position) * settings->scale <= settings->fAlarmRadius)
            agenda_prompt(audience->world, npc);
        else
            actors->items[kept++] = npc;
    }
    actors->count = kept;
}

static void list_listeners(struct audience *audience)
{
    struct world *world = audience->world;
    world->named.count = 0;
    if (audience->side) {
        LINK_EACH (link, audience->side->members) LIST_PUSH(world->named, sides_member_at(link));
    } else {
        MAP_EACH (struct space, space, world->spaces) space_collect_all(space, TAG_GUARD, &world->named);
    }
    uint32_t kept = 0;
    LIST_EACH (actor, world->named)
        if (is_listening(audience, *actor)) world->named.items[kept++] = *actor;
    world->named.count = kept;
    audience->is_listed = true;
}

static void cry(struct audience *audience, const struct actor *victim)
{
    enum { COST_OF_A_SEARCH = 32 };
    struct world *world = audience->world;
    uint32_t possible = audience->side ? audience->side->size : world->actors.count;
    if (!audience->is_listed && audience->searched + COST_OF_A_SEARCH >= possible) list_listeners(audience);
    if (audience->is_listed && world->named.count <= audience->most_found + COST_OF_A_SEARCH) {
        cry_to(audience, victim, &world->named);
        return;
    }
    struct tree_search search =
        space_search_around(victim, world->settings.fAlarmRadius / world->settings.scale,
                            audience->side ? TAG_ANYONE : TAG_GUARD);
    world->found.count = 0;
    space_collect(victim->filing.space, &search, &world->found);
    if (world->found.count > audience->most_found) audience->most_found = world->found.count;
    audience->searched += world->found.count;
    cry_to(audience, victim, &world->found);
}

static int compare_sides(const void *a, const void *b)
{
    return COMPARE((uintptr_t)(*(struct actor *const *)a)->side,
                   (uintptr_t)(*(struct actor *const *)b)->side);
}

void earshot_prompt(struct world *world)
{
    actor_list *victims = &world->agenda.victims;
    struct audience audience = {.world = world};
    LIST_EACH (victim, *victims) {
        agenda_discharge(*victim, DUTY_VICTIM);
        agenda_prompt(world, *victim);
        cry(&audience, *victim);
    }
    LIST_SORT(*victims, compare_sides);
    LIST_EACH (victim, *victims) {
        if ((*victim)->side != audience.side)
            audience = (struct audience){.world = world, .side = (*victim)->side};
        cry(&audience, *victim);
    }
    victims->count = 0;
}
