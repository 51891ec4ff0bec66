#include "sim/bodies.h"

#include "sim/mind.h"
#include "sim/sight.h"

_Static_assert(MAX_FINDERS <= MAX_NEAREST, "one search must find enough to end the news");

void bodies_lay_out(struct world *world, struct actor *actor)
{
    if (!world->settings.is_living) return;
    mind_set_moment(world, actor, MEMORY_BODY, world->now_ms);
    space_retag(actor);
}

void bodies_forget(struct world *world, struct actor *actor)
{
    mind_forget(world, actor, MEMORY_BODY);
    mind_forget(world, actor, MEMORY_FINDERS);
    space_retag(actor);
}

static void make_known(struct world *world, struct actor *body, struct actor *other)
{
    if (actor_is_player(other) || !actor_has_memory(body, MEMORY_BODY)) return;
    mind_remember(world, body, MEMORY_FINDERS, other);
    if (actor_item_count(body, MEMORY_FINDERS) == MAX_FINDERS) bodies_forget(world, body);
}

void bodies_note_death(struct world *world, struct actor *actor)
{
    if (!world->settings.is_living) return;
    bodies_lay_out(world, actor);
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        make_known(world, actor, opponent->actor);
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) make_known(world, actor, *attacker);
    agenda_note(&world->agenda.deaths, actor, DUTY_DEATH);
}

struct death {
    const struct world *world;
    const struct actor *body;
};

static bool sees_death(const struct actor *npc, const void *context)
{
    const struct death *death = context;
    const struct world *world = death->world;
    struct encounter encounter = encounter_between(npc, death->body, &world->settings, world->now_ms);
    return actor_is_in_action(npc) && encounter_in_range(&encounter) &&
           senses_check(&encounter) < SENSE_ASLEEP && sight_is_clear(world, npc, death->body);
}

void bodies_find_onlookers(const struct world *world, const struct actor *body, struct nearest *onlookers)
{
    double range = TRACKING_FACTOR * world_sensing_range(world, actor_number(body, ACTOR_VISIBILITY));
    struct death death = {world, body};
    nearest_init(onlookers, MAX_FINDERS, sees_death, &death);
    nearest_search(onlookers, body, range / world->settings.scale, TAG_NPC);
    onlookers->context = NULL;
}

void bodies_settle(struct world *world)
{
    LIST_EACH (item, world->agenda.deaths) {
        struct actor *body = *item;
        if (!agenda_discharge(body, DUTY_DEATH) || !actor_has_memory(body, MEMORY_BODY)) continue;
        struct nearest onlookers;
        bodies_find_onlookers(world, body, &onlookers);
        for (uint32_t i = 0; i < onlookers.count; i++) make_known(world, body, onlookers.actors[i]);
    }
    world->agenda.deaths.count = 0;
}

static bool is_news(const struct actor *body, const void *context)
{
    const struct scan *scan = context;
    struct encounter encounter =
        encounter_between(scan->npc, body, &scan->world->settings, scan->world->now_ms);
    return senses_body(&encounter) && !actor_memory_of(body, MEMORY_FINDERS, scan->npc);
}

static bool is_news_in_sight(const struct actor *body, const void *context)
{
    const struct scan *scan = context;
    return is_news(body, scan) && sight_is_clear(scan->world, scan->npc, body);
}

struct actor *bodies_find(const struct scan *scan, bool needs_clear_sight)
{
    return nearest_one(scan->npc, scan->range / scan->world->settings.scale, space_body_tags_for(scan->npc),
                       needs_clear_sight ? is_news_in_sight : is_news, scan);
}

uint32_t bodies_count_knowing(const struct world *world, const struct actor *body)
{
    uint32_t count = 0;
    MEMORY_EACH (struct actor_ref, finder, body, MEMORY_FINDERS)
        count += world_resolve(world, *finder) != NULL;
    return count;
}

void bodies_announce(struct world *world, struct actor *finder, struct actor *body)
{
    make_known(world, body, finder);
    world_emit(world, finder, &(struct event){.type = EVENT_FOUND_BODY, .target = body->id});
}
