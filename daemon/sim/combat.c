#include "sim/combat.h"

#include "sim/footprint.h"

/* A list of opponents that has grown beyond this is freed when the fight is over. */
#define KEPT_CAPACITY 8

void combat_see(struct world *world, struct actor *actor, struct opponent *opponent)
{
    opponent->seen_ms = world->now_ms;
    opponent->seen_at = opponent->actor->position;
    world_note_unsaved(world, actor, UNSAVED_MIND);
}

static bool matters_less(const struct opponent *a, const struct opponent *b)
{
    if (a->threat != b->threat) return a->threat < b->threat;
    return a->seen_ms != b->seen_ms ? a->seen_ms < b->seen_ms : strcmp(a->actor->id, b->actor->id) < 0;
}

/* The opponent to drop for a new one, which is never the target. */
static struct opponent *least_opponent(const struct actor *actor)
{
    struct opponent *least = actor->mind.opponents.items;
    if (least->actor == actor->mind.target) least++;
    LIST_EACH (opponent, actor->mind.opponents)
        if (opponent->actor != actor->mind.target && matters_less(opponent, least)) least = opponent;
    return least;
}

void combat_enlist(struct actor *actor, struct opponent *opponent)
{
    opponent->place = opponent->actor->attackers.count;
    LIST_PUSH(opponent->actor->attackers, actor);
}

struct opponent *combat_oppose(struct world *world, struct actor *actor, struct actor *other)
{
    struct opponent *opponent = actor_find_opponent(actor, other);
    if (!opponent) {
        if (actor->mind.opponents.count >= MAX_OPPONENTS) combat_drop(world, actor, least_opponent(actor));
        world->counted_bytes -= footprint_of_opponents(&actor->mind);
        LIST_PUSH(actor->mind.opponents, (struct opponent){.actor = other});
        world->counted_bytes += footprint_of_opponents(&actor->mind);
        opponent = &actor->mind.opponents.items[actor->mind.opponents.count - 1];
        combat_enlist(actor, opponent);
        space_retag(actor);
        space_retag(other);
    }
    combat_see(world, actor, opponent);
    return opponent;
}

void combat_drop(struct world *world, struct actor *actor, struct opponent *opponent)
{
    struct actor *other = opponent->actor;
    struct actor *last = other->attackers.items[--other->attackers.count];
    other->attackers.items[opponent->place] = last;
    actor_find_opponent(last, other)->place = opponent->place;
    LIST_REMOVE(actor->mind.opponents, opponent);
    if (other->attackers.count == 0 && other->attackers.capacity > KEPT_CAPACITY) LIST_FREE(other->attackers);
    if (actor->mind.opponents.count == 0 && actor->mind.opponents.capacity > KEPT_CAPACITY) {
        world->counted_bytes -= footprint_of_opponents(&actor->mind);
        LIST_FREE(actor->mind.opponents);
    }

    space_retag(actor);
    space_retag(other);
    world_note_unsaved(world, actor, UNSAVED_MIND);
}

void combat_drop_all(struct world *world, struct actor *actor)
{
    while (actor_in_combat(actor))
        combat_drop(world, actor, &actor->mind.opponents.items[actor->mind.opponents.count - 1]);
}

bool combat_is_forgotten(const struct world *world, const struct opponent *opponent)
{
    return world->now_ms - opponent->seen_ms >= world->settings.forget_after_ms;
}

void combat_forget_unseen(struct world *world, struct actor *actor)
{
    for (uint32_t i = actor->mind.opponents.count; i-- > 0;) {
        struct opponent *opponent = &actor->mind.opponents.items[i];
        if (combat_is_forgotten(world, opponent)) combat_drop(world, actor, opponent);
    }
}

void combat_withdraw(struct world *world, struct actor *actor)
{
    combat_drop_all(world, actor);
    while (actor->attackers.count > 0) {
        struct actor *attacker = actor->attackers.items[actor->attackers.count - 1];
        combat_drop(world, attacker, actor_find_opponent(attacker, actor));
    }
}

void combat_set_target(struct actor *npc, struct actor *target)
{
    link_leave(&npc->filing.watching);
    npc->mind.target = target;
    if (target) link_join(&target->filing.watchers, &npc->filing.watching);
}
