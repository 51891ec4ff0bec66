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

/* Any tag that stands for an entry comes with that of some faction. */
static uint64_t tags_of_entries(const struct pairs *entries, const char *from, double stance)
{
    uint64_t tags = 0;
    const struct pair *pair = pairs_first(entries, from);
    for (; pair && pair < entries->sorted + entries->count && strcmp(pair->key, from) == 0; pair++) {
        if (pair->number != stance) continue;
        tags |= space_faction_tag(pair->text);
        if (strcmp(pair->text, ANY_FACTION) == 0) tags |= TAG_NPC;
        if (strcmp(pair->text, PLAYER_FACTION) == 0) tags |= TAG_COMPANION;
    }
    return tags;
}

static uint64_t tags_of_stance(const struct scan *scan, enum stance stance)
{
    const struct pairs *relations = scan->world->settings.relations;
    if (!relations) return 0;
    return tags_of_entries(relations, actor_name(scan->npc, ACTOR_FACTION), stance) |
           tags_of_entries(relations, ANY_FACTION, stance) |
           (actor_has_player_ally(scan->npc) ? tags_of_entries(relations, PLAYER_FACTION, stance) : 0);
}

uint64_t neighbours_quarry_tags(const struct scan *scan)
{
    const struct pairs *enemies = scan->world->settings.enemies;
    return of_other_sides(scan->npc, TAG_COMPANION) | tags_of_stance(scan, STANCE_ENEMY) |
           (enemies ? tags_of_entries(enemies, actor_name(scan->npc, ACTOR_FACTION), 0) : 0);
}

bool neighbours_has_wards(const struct scan *scan)
{
    return actor_flag(scan->npc, ACTOR_GUARD) || actor_has_allies(scan->npc) ||
           tags_of_stance(scan, STANCE_PROTECT);
}

uint64_t neighbours_provoker_tags(const struct scan *scan)
{
    if (!point_tree_may_have(&scan->npc->space->index, TAG_FIGHTER)) return 0;
    return neighbours_has_wards(scan) ? of_other_sides(scan->npc, TAG_FIGHTER) : 0;
}

/* An enemy who fights an ally of the NPC, or is fought by one, provokes it (see provocation_find()), so the
 * search for provokers finds that enemy, and the search for quarry needs only the rest. A guard under the
 * living rules may not stand by its ally. */
uint64_t neighbours_unprovoking_tags(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    unsigned lane = space_lane_of(npc);
    if (lane == 0 || actor_has_calm(npc) || (scan->world->settings.is_living && actor_is_guard(npc)))
        return 0;
    uint64_t tags = 0;
    for (unsigned own = 0; own < SIDE_LANES; own++)
        for (unsigned fought = 0; fought < SIDE_LANES; fought++)
            if (own != lane && fought != lane) tags |= space_engagement_tag(own, fought);
    return tags;
}

uint64_t neighbours_feared_tags(const struct scan *scan)
{
    return tags_of_stance(scan, STANCE_FEAR);
}

uint64_t neighbours_concern_tags(const struct scan *scan)
{
    if (scan->npc->is_frenzied) return TAG_NPC;
    return neighbours_provoker_tags(scan) | neighbours_quarry_tags(scan) | neighbours_feared_tags(scan) |
           (actor_flag(scan->npc, ACTOR_GUARD) ? TAG_CULPRIT : 0);
}

static int compare_players_first(const void *left, const void *right)
{
    thread_pool_yield();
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
        thread_pool_yield();
        if (kept > 0 && *other == scan->nearby.items[kept - 1]) continue;
        struct encounter encounter =
            encounter_between(scan->npc, *other, &scan->world->settings, scan->world->now_ms);
        if (neighbours_find_opponent(scan, *other) || encounter_in_range(&encounter))
            scan->nearby.items[kept++] = *other;
    }
    scan->nearby.count = kept;
}
