/* Which ability an NPC would use just now, and on whom. This changes nothing. */
#pragma once

#include "rules/ability.h"
#include "sim/world.h"

struct use {
    const struct ability *ability; /* NULL if none fits */
    const struct actor *target;
};

struct use abilities_choose(const struct world *world, const struct actor *npc);

/* Why the ability can't be used on that one, who is in play in the NPC's space; the user's own state aside.
 */
enum unfitness abilities_check(const struct world *world, const struct actor *npc,
                               const struct ability *ability, const struct actor *other);

/* The friend that an ability on allies would be used on, or NULL. */
const struct actor *abilities_find_friend(const struct world *world, const struct actor *npc,
                                          const struct ability *ability);

/* The tags of those who may be its friends. */
uint64_t abilities_friend_tags(const struct actor *npc);
