#include "sim/witnesses.h"

#include "sim/sides.h"

/* An update may have thousands of victims in one crowd, all heard by the same NPCs. So once searching around
 * them has cost as much as listing every possible listener would, that list is made, and it shrinks as they
 * stop listening. */
struct audience {
    struct world *world;
    const struct side *side; /* whose members listen; NULL for the guards */
    actor_list *witnesses;   /* takes those that hear; if NULL they are prompted instead */
    uint64_t searched;       /* actors found so far */
    uint32_t most_found;     /* by one search */
    bool is_listed;          /* in the world's `named` */
};

static bool is_listening(const struct audience *audience, const struct actor *actor)
{
    bool has_heard_enough =
        audience->witnesses ? actor->blows_witnessed == MAX_BLOWS_WITNESSED : actor->duties & DUTY_SCAN;
    return !actor_is_player(actor) && !has_heard_enough &&
           (audience->side ? actor->side == audience->side : actor_flag(actor, ACTOR_GUARD));
}

static void hear(const struct audience *audience, struct actor *npc)
{
    if (audience->witnesses) {
        LIST_PUSH(*audience->witnesses, npc);
        npc->blows_witnessed++;
    } else {
        agenda_prompt(&audience->world->agenda, npc);
    }
}

/* Leaves in the list those that are still listening. */
static void alert_among(const struct audience *audience, const struct space *space, struct vec3 position,
                        actor_list *actors)
{
    const struct settings *settings = &audience->world->settings;
    uint32_t kept = 0;
    LIST_EACH (item, *actors) {
        struct actor *npc = *item;
        if (is_listening(audience, npc) && npc->space == space &&
            vec3_span(actor_position(npc), position) * settings->scale <= settings->fAlarmRadius)
            hear(audience, npc);
        if (is_listening(audience, npc)) actors->items[kept++] = npc;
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

/* `space` is NULL if it is no more. */
static void alert_around(struct audience *audience, const struct space *space, struct vec3 position)
{
    enum { COST_OF_A_SEARCH = 32 };
    struct world *world = audience->world;
    if (!space) return;
    uint32_t possible = audience->side ? audience->side->size : world->actors.count;
    if (!audience->is_listed && audience->searched + COST_OF_A_SEARCH >= possible) list_listeners(audience);
    if (audience->is_listed && world->named.count <= audience->most_found + COST_OF_A_SEARCH) {
        alert_among(audience, space, position, &world->named);
        return;
    }
    struct tree_search search = {position, world->settings.fAlarmRadius / world->settings.scale,
                                 .tags = audience->side ? TAG_ANYONE : TAG_GUARD};
    world->found.count = 0;
    space_collect(space, &search, &world->found);
    if (world->found.count > audience->most_found) audience->most_found = world->found.count;
    audience->searched += world->found.count;
    alert_among(audience, space, position, &world->found);
}

static int compare_reports(const void *a, const void *b)
{
    return COMPARE(((const struct last_blow *)a)->report, ((const struct last_blow *)b)->report);
}

static int compare_victims_sides(const void *a, const void *b)
{
    int order = COMPARE((uintptr_t)((const struct last_blow *)a)->victim->side,
                        (uintptr_t)((const struct last_blow *)b)->victim->side);
    return order ? order : compare_reports(a, b);
}

void witnesses_find(struct world *world)
{
    struct last_blows *blows = &world->last_blows;
    struct audience audience = {0};
    LIST_SORT(blows->found, compare_victims_sides);
    LIST_EACH (blow, blows->found) {
        if (!blow->victim_is_gone || !blow->victim->side) continue;
        if (blow->victim->side != audience.side)
            audience = (struct audience){world, blow->victim->side, .witnesses = &blows->witnesses};
        blow->first_witness = blows->witnesses.count;
        alert_around(&audience, space_find(world, blow->space), blow->position);
        blow->witness_count = blows->witnesses.count - blow->first_witness;
    }
    LIST_SORT(blows->found, compare_reports);
    LIST_EACH (witness, blows->witnesses) (*witness)->blows_witnessed = 0;
}

static int compare_sides(const void *a, const void *b)
{
    return COMPARE((uintptr_t)(*(struct actor *const *)a)->side,
                   (uintptr_t)(*(struct actor *const *)b)->side);
}

void witnesses_prompt(struct world *world)
{
    actor_list *victims = &world->agenda.victims;
    struct audience audience = {.world = world};
    LIST_EACH (victim, *victims) {
        agenda_discharge(*victim, DUTY_VICTIM);
        agenda_prompt(&world->agenda, *victim);
        alert_around(&audience, (*victim)->space, actor_position(*victim));
    }
    LIST_EACH (blow, world->last_blows.found)
        if (blow->has_landed) alert_around(&audience, space_find(world, blow->space), blow->position);
    LIST_SORT(*victims, compare_sides);
    LIST_EACH (victim, *victims) {
        if (!(*victim)->side) continue;
        if ((*victim)->side != audience.side)
            audience = (struct audience){.world = world, .side = (*victim)->side};
        alert_around(&audience, (*victim)->space, actor_position(*victim));
    }
    victims->count = 0;
}
