#include "sim/combat.h"

#include "sim/mind.h"

#include <assert.h>

void combat_see(struct world *world, struct actor *actor, struct opponent *opponent)
{
    opponent->seen_ms = world->now_ms;
    opponent->seen_at = actor_position(opponent->actor);
    world_note_memory(world, actor, MEMORY_OPPONENTS);
}

void combat_freshen(struct world *world, struct actor *npc)
{
    if (!actor_in_combat(npc)) return;
    MEMORY_EACH (struct opponent, opponent, npc, MEMORY_OPPONENTS) opponent->seen_ms = world->now_ms;
    world_note_memory(world, npc, MEMORY_OPPONENTS);
}

static bool matters_less(const struct opponent *a, const struct opponent *b)
{
    if (a->threat != b->threat) return a->threat < b->threat;
    return a->seen_ms != b->seen_ms ? a->seen_ms < b->seen_ms : strcmp(a->actor->id, b->actor->id) < 0;
}

/* The opponent to drop for a new one, which is never the target. */
static struct opponent *least_opponent(const struct actor *actor)
{
    struct opponent *least = combat_opponent(actor, 0);
    if (least->actor == actor->state.target) least++;
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (opponent->actor != actor->state.target && matters_less(opponent, least)) least = opponent;
    return least;
}

static void enlist(struct world *world, struct actor *actor, struct opponent *opponent)
{
    opponent->place = actor_item_count(opponent->actor, MEMORY_ATTACKERS);
    *(struct actor **)mind_append(world, opponent->actor, MEMORY_ATTACKERS) = actor;
    space_retag(actor);
    space_retag(opponent->actor);
    if (world->settings.alert_interval_ms > 0 || actor_is_moving(opponent->actor))
        world_review_timer(world, opponent->actor); /* it is busy now */
}

void combat_link(struct world *world, struct actor *actor)
{
    if (actor->state.target) combat_set_target(actor, actor->state.target);
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS) enlist(world, actor, opponent);
}

struct opponent *combat_oppose(struct world *world, struct actor *actor, struct actor *other)
{
    assert(actor != other && actor->space == other->space && actor->in_play && other->in_play);
    struct opponent *opponent = actor_find_opponent(actor, other);
    if (!opponent) {
        if (actor_item_count(actor, MEMORY_OPPONENTS) >= MAX_OPPONENTS)
            combat_drop(world, actor, least_opponent(actor));
        opponent = mind_append(world, actor, MEMORY_OPPONENTS);
        opponent->actor = other;
        opponent->in_frenzy = actor->is_frenzied || other->is_frenzied;
        const struct opponent *theirs =
            quarrels_are_tracked(&world->settings) ? actor_find_opponent(other, actor) : NULL;
        if (theirs && theirs->part == PART_AGGRESSOR) opponent->part = PART_VICTIM;
        if (theirs && theirs->part == PART_VICTIM) opponent->part = PART_AGGRESSOR;
        enlist(world, actor, opponent);
    }
    combat_see(world, actor, opponent);
    return opponent;
}

static bool is_sought_by_the_law(const struct world *world, const struct actor *actor)
{
    MEMORY_EACH (struct warrant, warrant, actor, MEMORY_WANTED_BY)
        if (warrant->is_violent && world_resolve(world, warrant->guard)) return true;
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS)
        if (actor_is_guard(*attacker) && !(*attacker)->is_frenzied) return true;
    return false;
}

struct quarrel combat_quarrel(const struct world *world, const struct actor *attacker,
                              const struct actor *other)
{
    struct quarrel quarrel = quarrel_between(attacker, other);
    /* It matters only to how a fight begins. */
    if (other && !quarrel.attacks && !quarrel.is_attacked && other->kind != KIND_CREATURE)
        quarrel.other_is_outlaw = quarrel.other_is_outlaw || is_sought_by_the_law(world, other);
    return quarrel;
}

struct opponent *combat_take_on(struct world *world, struct actor *actor, struct actor *other,
                                bool is_unprovoked)
{
    if (!quarrels_are_tracked(&world->settings)) return combat_oppose(world, actor, other);
    struct encounter encounter = encounter_between(actor, other, &world->settings, world->now_ms);
    struct quarrel quarrel = combat_quarrel(world, actor, other);
    struct opponent *opponent = combat_oppose(world, actor, other);
    if (!quarrel.attacks && !quarrel.is_attacked)
        opponent->part = (uint8_t)(is_unprovoked ? quarrel_part(&encounter, &quarrel) : PART_STARTER);
    return opponent;
}

static struct actor **last_attacker(const struct actor *actor)
{
    struct actor **attackers = actor_items(actor, MEMORY_ATTACKERS);
    return &attackers[actor_item_count(actor, MEMORY_ATTACKERS) - 1];
}

void combat_drop(struct world *world, struct actor *actor, struct opponent *opponent)
{
    struct actor *other = opponent->actor;
    struct actor **attackers = actor_items(other, MEMORY_ATTACKERS);
    struct actor **last = last_attacker(other);
    assert(attackers && attackers[opponent->place] == actor);
    attackers[opponent->place] = *last;
    actor_find_opponent(*last, other)->place = opponent->place;
    mind_remove(world, other, MEMORY_ATTACKERS, last);
    mind_remove(world, actor, MEMORY_OPPONENTS, opponent);
    mind_forget_about(world, other, MEMORY_STRIKERS, actor);
    if (actor_is_taunted_by(actor, other)) mind_forget(world, actor, MEMORY_TAUNT);
    space_retag(actor);
    space_retag(other);
}

void combat_drop_all(struct world *world, struct actor *actor)
{
    for (uint32_t i = actor_item_count(actor, MEMORY_OPPONENTS); i-- > 0;)
        combat_drop(world, actor, combat_opponent(actor, i));
}

bool combat_is_forgotten(const struct world *world, const struct opponent *opponent)
{
    return world->now_ms - opponent->seen_ms >= world->settings.forget_after_ms;
}

void combat_forget_unseen(struct world *world, struct actor *actor)
{
    for (uint32_t i = actor_item_count(actor, MEMORY_OPPONENTS); i-- > 0;)
        if (combat_is_forgotten(world, combat_opponent(actor, i)))
            combat_drop(world, actor, combat_opponent(actor, i));
}

void combat_withdraw(struct world *world, struct actor *actor)
{
    combat_drop_all(world, actor);
    while (actor_is_fighter(actor)) {
        struct actor *attacker = *last_attacker(actor);
        combat_drop(world, attacker, actor_find_opponent(attacker, actor));
    }
}

void combat_make_peace(struct world *world, struct actor *actor)
{
    MEMORY_EACH (struct actor *, attacker, actor, MEMORY_ATTACKERS) agenda_prompt(&world->agenda, *attacker);
    combat_withdraw(world, actor);
}

void combat_end_frenzy(struct world *world, struct actor *npc)
{
    for (uint32_t i = actor_item_count(npc, MEMORY_OPPONENTS); i-- > 0;)
        if (combat_opponent(npc, i)->in_frenzy) combat_drop(world, npc, combat_opponent(npc, i));
    for (uint32_t i = actor_item_count(npc, MEMORY_ATTACKERS); i-- > 0;) {
        struct actor *attacker = ((struct actor **)actor_items(npc, MEMORY_ATTACKERS))[i];
        struct opponent *opponent = actor_find_opponent(attacker, npc);
        if (!opponent->in_frenzy) continue;
        combat_drop(world, attacker, opponent);
        agenda_prompt(&world->agenda, attacker);
    }
}

void combat_set_target(struct actor *npc, struct actor *target)
{
    link_leave(&npc->watching);
    npc->state.target = target;
    if (target) link_join(&target->watchers, &npc->watching);
}
