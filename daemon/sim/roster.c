#include "sim/roster.h"

#include "base/memory.h"
#include "sim/combat.h"
#include "sim/footprint.h"
#include "sim/sides.h"

/* The id comes first in the actor's block, where a look-up by id finds the two in one stretch of memory. */
static struct actor *allocate_actor(const char *id)
{
    size_t id_size = strlen(id) + 1;
    size_t offset = (id_size + _Alignof(struct actor) - 1) / _Alignof(struct actor) * _Alignof(struct actor);
    char *block = memory_allocate(offset + sizeof(struct actor));
    struct actor *actor = (void *)(block + offset);
    actor->id = memcpy(block, id, id_size);
    actor->hash = hash_text(id);
    actor->mind.hit_ms = actor->mind.sight_deadline_ms = NEVER;
    return actor;
}

void roster_destroy_actor(struct world *world, struct actor *actor)
{
    if (!actor) return;
    fields_release(&actor_fields, actor, &world->names);
    LIST_FREE(actor->attackers);
    LIST_FREE(actor->mind.opponents);
    LIST_FREE(actor->mind.aware_of);
    LIST_FREE(actor->mind.greeted);
    LIST_FREE(actor->mind.sights);
    free((void *)actor->id);
}

struct actor *roster_fill_slot(struct world *world, uint32_t slot, const char *id)
{
    while (world->slots.count <= slot) LIST_PUSH(world->slots, NULL);
    struct actor **place = &world->slots.items[slot];
    roster_destroy_actor(world, *place);
    *place = NULL;
    if (!id) return NULL;
    *place = allocate_actor(id);
    (*place)->slot = slot;
    return *place;
}

static void index_actor(struct world *world, struct actor *actor)
{
    map_insert(&world->actors, actor);
    world->counted_bytes += footprint_of_actor(actor);
    sides_add(world, actor);
    space_enter(world, actor);
    if (!actor_is_player(actor)) scan_schedule_add(&world->schedule, actor);
}

struct actor *roster_create(struct world *world, const char *id, const struct patch *fields)
{
    uint32_t slot =
        world->free_slots.count ? world->free_slots.items[--world->free_slots.count] : world->slots.count;
    struct actor *actor = roster_fill_slot(world, slot, id);
    patch_apply(fields, &actor_fields, actor, &world->names);
    actor_reset(actor, ~fields->given, &world->settings, &world->names);
    actor->serial = actor->mind.stay = world_new_stamp(world);
    actor->mind.since_ms = world->now_ms;

    index_actor(world, actor);
    world_note_unsaved(world, actor, UNSAVED_CREATED | UNSAVED_MIND | field_table_all(&actor_fields));
    return actor;
}

void roster_remove(struct world *world, struct actor *actor, enum removal removal)
{
    world_emit(world, actor, &(struct event){.type = EVENT_REMOVED, .expired = removal == REMOVAL_EXPIRED});

    agenda_prompt_watchers(world, actor);
    LINK_EACH (link, actor->filing.watchers)
        combat_set_target(CONTAINER_OF(link, struct actor, filing.watching), NULL);
    combat_set_target(actor, NULL);
    combat_withdraw(world, actor);

    if (!actor_is_player(actor)) scan_schedule_remove(&world->schedule, actor);
    timers_cancel(&world->timers, actor);
    space_leave(world, actor);
    sides_remove(world, actor);
    map_remove(&world->actors, actor);
    world->counted_bytes -= footprint_of_actor(actor);

    LIST_PUSH(world->unsaved.slots, actor->slot);
    LIST_PUSH(world->free_slots, actor->slot);
    LIST_PUSH(world->agenda.removed, actor);
    world->slots.items[actor->slot] = NULL;
    actor->filing.removed = true;
}

/* What the rest of the simulation takes for granted of a mind. */
static bool is_coherent(const struct actor *actor)
{
    const struct mind *mind = &actor->mind;
    if (actor_is_player(actor) && mind->action != ACTION_NONE) return false;
    if (actor_in_combat(actor) && !actor_in_play(actor)) return false;
    if (mind->target &&
        (mind->target == actor || mind->action == ACTION_NONE || mind->action == ACTION_RETURN))
        return false;
    LIST_EACH (opponent, mind->opponents)
        if (opponent->actor == actor || actor_find_opponent(actor, opponent->actor) != opponent ||
            opponent->actor->space != actor->space || !actor_in_play(opponent->actor))
            return false;
    return mind->action != ACTION_FIGHT || actor_find_opponent(actor, mind->target);
}

bool roster_build_indexes(struct world *world)
{
    settings_derive(&world->settings);
    scan_schedule_set_interval(&world->schedule, world->settings.scan_interval_ms);
    world->counted_bytes += footprint_of_pairs(world->settings.enemies);

    for (uint32_t slot = world->slots.count; slot-- > 0;) {
        struct actor *actor = world->slots.items[slot];
        if (!actor) {
            LIST_PUSH(world->free_slots, slot);
            continue;
        }
        if (!is_coherent(actor)) return false;
        combat_set_target(actor, actor->mind.target);
        LIST_EACH (opponent, actor->mind.opponents) combat_enlist(actor, opponent);
    }
    LIST_EACH (actor, world->slots) {
        if (!*actor) continue;
        if (world_find(world, (*actor)->id)) return false;
        index_actor(world, *actor);
        world_review_timer(world, *actor);
    }
    sides_settle(world);
    LIST_EACH (actor, world->agenda.stirred) agenda_discharge(*actor, DUTY_STIRRED);
    world->agenda.stirred.count = 0;
    return true;
}

const actor_list *roster_page(struct world *world, const char *after, uint32_t limit,
                              bool (*wanted)(const struct actor *actor, const void *context),
                              const void *context)
{
    /* Gather twice the page, keep the better half, and from then on pass over whatever comes after that. */
    actor_list *page = &world->found;
    const char *last = NULL;
    page->count = 0;
    LIST_EACH (slot, world->slots) {
        struct actor *actor = *slot;
        if (!actor || strcmp(actor->id, after) <= 0 || (last && strcmp(actor->id, last) > 0)) continue;
        if (!wanted(actor, context)) continue;
        LIST_PUSH(*page, actor);
        if (page->count < 2 * limit) continue;
        LIST_SORT(*page, actor_compare_ids);
        page->count = limit;
        last = page->items[limit - 1]->id;
    }
    LIST_SORT(*page, actor_compare_ids);
    if (page->count > limit) page->count = limit;
    return page;
}
