/* Finding the actors that a scan has to weigh. Each neighbours_add function appends to the scan's `nearby`,
 * in no order, and may add an actor twice or one that is just out of range. */
#pragma once

#include "sim/world.h"

/* `range` is in rule units. */
void neighbours_add(struct scan *scan, double range, uint64_t tags);

void neighbours_add_players(struct scan *scan);
void neighbours_add_opponents(struct scan *scan);

/* All the actors, players and opponents aside, that it could have reason to fight. */
void neighbours_add_foes(struct scan *scan);

/* The tags of the NPCs that it could attack out of aggression. */
uint64_t neighbours_quarry_tags(const struct scan *scan);

/* The tags of those, its attackers aside, that it could be provoked into fighting, which weighs no more than
 * a plain yes. */
uint64_t neighbours_provoker_tags(const struct scan *scan);

/* Leaves in `nearby` only the candidates, once each: players by id, then the others by id. */
void neighbours_sift(struct scan *scan);

/* Returns NULL unless the other is an opponent that the scan has kept. */
static inline const struct kept_opponent *neighbours_find_opponent(const struct scan *scan,
                                                                   const struct actor *other)
{
    LIST_EACH (kept, scan->opponents)
        if (kept->opponent->actor == actor_original(other)) return kept;
    return NULL;
}
