/* Who fights whom. Only these functions change a list of opponents, and they keep each actor's attackers,
 * its reverse, in step. */
#pragma once

#include "sim/world.h"

static inline struct opponent *combat_opponent(const struct actor *actor, uint32_t index)
{
    return (struct opponent *)actor_items(actor, MEMORY_OPPONENTS) + index;
}

static inline bool combat_is_possible(const struct actor *a, const struct actor *b)
{
    return a != b && !actors_are_allies(a, b) && a->space == b->space && a->in_play && b->in_play;
}

/* Makes `other` an opponent if it was not, with no threat, and has it seen now. */
struct opponent *combat_oppose(struct world *world, struct actor *actor, struct actor *other);

/* How the two stand. Either may be NULL. */
struct quarrel combat_quarrel(const struct world *world, const struct actor *attacker,
                              const struct actor *other);

/* The same as combat_oppose() for one who attacks, which notes its part if that starts a fight. Only one who
 * attacks unprovoked can be the aggressor. */
struct opponent *combat_take_on(struct world *world, struct actor *actor, struct actor *other,
                                bool is_unprovoked);

/* For a mind that has been read in: tells its target and its opponents of the actor. */
void combat_link(struct world *world, struct actor *actor);

/* Stores when and where the opponent was last seen: now, where it stands. */
void combat_see(struct world *world, struct actor *actor, struct opponent *opponent);

/* Has all its opponents count as seen just now, in the places where it last saw them. */
void combat_freshen(struct world *world, struct actor *npc);

/* The opponents after it move up by one. */
void combat_drop(struct world *world, struct actor *actor, struct opponent *opponent);
void combat_drop_all(struct world *world, struct actor *actor);

/* Drops each opponent that has not been seen for `forget_after`. */
void combat_forget_unseen(struct world *world, struct actor *actor);
bool combat_is_forgotten(const struct world *world, const struct opponent *opponent);

/* The actor drops its opponents and is dropped as one. */
void combat_withdraw(struct world *world, struct actor *actor);

/* The same, and those who drop it are prompted. */
void combat_make_peace(struct world *world, struct actor *actor);

/* Ends the fights of an NPC that began in a frenzy, and prompts those who drop it. */
void combat_end_frenzy(struct world *world, struct actor *npc);

/* `target` may be NULL. */
void combat_set_target(struct actor *npc, struct actor *target);
