/* Finding the actors that a scan has to weigh. Its *foes* are the NPCs that it could have reason to fight:
 * its attackers, its quarry and its provokers. */
#pragma once

#include "sim/world.h"

/* Appends to the scan's `nearby`, in no order, perhaps also one just out of `range` (in rule units). */
void neighbours_add(struct scan *scan, double range, uint64_t tags);

/* The tags of the NPCs that it could attack out of aggression. */
uint64_t neighbours_quarry_tags(const struct scan *scan);

/* Whether a fight between others could provoke it. */
bool neighbours_has_wards(const struct scan *scan);

/* The tags of those that the search for quarry must visit: all NPCs but its allies, and some who fight them.
 * It is 0 if they can't be told apart. */
uint64_t neighbours_unprovoking_tags(const struct scan *scan);

/* The tags of those, its attackers aside, that it could be provoked into fighting, which weighs no more than
 * a plain yes. */
uint64_t neighbours_provoker_tags(const struct scan *scan);

/* The tags of the NPCs that it could fear. If this is 0 it fears no player either. */
uint64_t neighbours_feared_tags(const struct scan *scan);

/* The tags of all NPCs, its attackers aside, toward whom anything but a look could weigh. */
uint64_t neighbours_concern_tags(const struct scan *scan);

/* Adds opponents, attackers and those with one of `tags` to `nearby`. Then leaves in it only the candidates,
 * once each: players by id, then the others by id. */
void neighbours_list(struct scan *scan, uint64_t tags);

/* Returns NULL unless the other is an opponent that the scan has kept. */
static inline const struct kept_opponent *neighbours_find_opponent(const struct scan *scan,
                                                                   const struct actor *other)
{
    LIST_EACH (kept, scan->opponents)
        if (kept->opponent->actor == actor_original(other)) return kept;
    return NULL;
}
