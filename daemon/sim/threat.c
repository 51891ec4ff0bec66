#include "sim/threat.h"

#include "sim/attention.h"
#include "sim/combat.h"
#include "sim/mind.h"

#define MAX_HEAL_WITNESSES 50000 /* in an update, which is applied without a break */

static bool can_be_provoked(const struct world *world, const struct actor *npc, const struct actor *other)
{
    if (actor_is_player(npc) || !combat_is_possible(npc, other)) return false;
    return actor_find_opponent(npc, other) ||
           !(actor_in_truce(npc, world->now_ms) || actor_in_truce(other, world->now_ms) ||
             actor_has_calm(npc) || patience_is_retreating(npc, &world->settings, world->now_ms));
}

/* Returns NULL if it does not count. */
static struct opponent *provoke(struct world *world, struct actor *npc, struct actor *other)
{
    if (!can_be_provoked(world, npc, other)) return NULL;
    mind_forget_about(world, npc, MEMORY_GIVEN_UP, other);
    struct opponent *opponent = combat_oppose(world, npc, other);
    opponent->is_marked = true;
    world_review_timer(world, npc);
    agenda_prompt(&world->agenda, npc);
    return opponent;
}

void threat_add(struct world *world, struct actor *npc, struct actor *other, double amount)
{
    if (amount > 0 && provoke(world, npc, other)) attention_wake(world, npc, REASON_OPPONENT);
    struct opponent *opponent = actor_is_player(npc) ? NULL : actor_find_opponent(npc, other);
    if (!opponent) return;
    opponent->threat = MAX(opponent->threat + amount, 0);
    world_note_memory(world, npc, MEMORY_OPPONENTS);
    agenda_prompt(&world->agenda, npc);
}

void threat_taunt(struct world *world, struct actor *npc, struct actor *taunter, int64_t duration_ms)
{
    struct opponent *own = provoke(world, npc, taunter);
    if (!own) return;
    MEMORY_EACH (struct opponent, opponent, npc, MEMORY_OPPONENTS)
        own->threat = MAX(own->threat, opponent->threat);
    attention_wake(world, npc, REASON_OPPONENT);
    *(struct taunt *)mind_revise(world, npc, MEMORY_TAUNT) =
        (struct taunt){ref_to(taunter), world->now_ms + MAX(duration_ms, 1)};
    world_review_timer(world, npc);
}

void threat_note_heal(struct world *world, struct actor *healer, const struct actor *healed, double amount)
{
    if (amount == 0 || world->agenda.heal_witnesses >= MAX_HEAL_WITNESSES) return;
    world->agenda.heal_witnesses += actor_item_count(healed, MEMORY_ATTACKERS);
    /* A copy, as one who makes room for the healer may drop the healed. */
    world->found.count = 0;
    MEMORY_EACH (struct actor *, attacker, healed, MEMORY_ATTACKERS) LIST_PUSH(world->found, *attacker);
    LIST_EACH (npc, world->found) {
        struct opponent *opponent = provoke(world, *npc, healer);
        if (opponent) opponent->threat += amount;
    }
}
