/* Who is whose ally. Each actor points at its side, so that the rules need only compare two pointers. A
 * change of leader or party is noted on the agenda, and sides_settle() then reworks only the actors that it
 * reaches.
 *
 * Up to three large sides each get a *lane*: tags of their own in the index, so that a member can search for
 * foes without meeting its allies. All other sides share lane 0; see lane_due() for who gives way. */
#pragma once

#include "sim/world.h"

#define MAX_LEADER_LINKS 64

/* For an actor that has just come into the world, and one that is leaving it. */
void sides_add(struct world *world, struct actor *actor);
void sides_remove(struct world *world, struct actor *actor);

/* After a change to the actor's `leader` or `party`. */
void sides_relink(struct world *world, struct actor *actor);

/* After it has come into or gone out of play. */
void sides_recount(struct world *world, struct actor *actor);

/* Appends the actors that name this leader, which need not exist. */
void sides_collect_followers(const struct world *world, const char *leader, actor_list *followers);

/* Returns NULL if nobody is of that party. */
const struct side *sides_find_party(const struct world *world, const char *name);

static inline struct actor *sides_member_at(struct link *link)
{
    return CONTAINER_OF(link, struct allegiance, siding)->self;
}

void sides_settle(struct world *world);
