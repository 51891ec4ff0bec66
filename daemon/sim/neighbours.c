#include "sim/neighbours.h"

void neighbours_add(struct scan *scan, double range, uint64_t tags)
{
    struct tree_search search = space_search_around(scan->npc, range / scan->world->settings.scale, tags);
    space_collect(scan->npc->space, &search, &scan->nearby);
}

/* Leaves out those of the tags that only the NPC's allies have. */
static uint64_t of_other_sides(const struct actor *npc, uint64_t tags)
{
    return npc->side && npc->side->lane ? tags & ~space_lane_tags(npc) : tags;
}

uint64_t neighbours_quarry_tags(const struct scan *scan)
{
    const struct pairs *enemies = scan->world->settings.enemies;
    const char *faction = actor_name(scan->npc, ACTOR_FACTION);
    uint64_t tags = of_other_sides(scan->npc, TAG_COMPANION);
    const struct pair *pair = pairs_first(enemies, faction);
    for (; pair && pair < enemies->sorted + enemies->count && strcmp(pair->key, faction) == 0; pair++)
        tags |= space_faction_tag(pair->text);
    return tags;
}

uint64_t neighbours_provoker_tags(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    return actor_flag(npc, ACTOR_GUARD) || actor_has_allies(npc) ? of_other_sides(npc, TAG_FIGHTER) : 0;
}

static int compare_players_first(const void *left, const void *right)
{
    const struct actor *a = *(struct actor *const *)left;
    const struct actor *b = *(struct actor *const *)right;
    return actor_is_player(a) != actor_is_player(b) ? actor_is_player(b) - actor_is_player(a)
                                                    : strcmp(a->id, b->id);
}

void neighbours_list(struct scan *scan, uint64_t tags)
{
    LIST_EACH (kept, scan->opponents) LIST_PUSH(scan->nearby, kept->opponent->actor);
    MEMORY_EACH (struct actor *, attacker, scan->npc, MEMORY_ATTACKERS) LIST_PUSH(scan->nearby, *attacker);
    neighbours_add(scan, scan->world->settings.scan_range, tags);

    LIST_SORT(scan->nearby, compare_players_first);
    uint32_t kept = 0;
    LIST_EACH (other, scan->nearby) {
        if (kept > 0 && *other == scan->nearby.items[kept - 1]) continue;
        struct encounter encounter =
            encounter_between(scan->npc, *other, &scan->world->settings, scan->world->now_ms);
        if (neighbours_find_opponent(scan, *other) || encounter_in_range(&encounter))
            scan->nearby.items[kept++] = *other;
    }
    scan->nearby.count = kept;
}
