#include "sim/scan.h"

#include "sim/combat.h"
#include "sim/neighbours.h"
#include "sim/sight.h"

/* A scan does not visit every neighbour. Toward an actor that is no player, `greet` and `uphold_law` weigh
 * nothing, and `fight` weighs nothing unless that actor is marked in the index (see neighbours.h). And since
 * all looks weigh the same and rank last, one at such an actor matters only when there is no other option. */

enum reason scan_idle_reason(const struct actor *npc)
{
    if (actor_is_dead(npc)) return REASON_DEAD;
    if (npc->suspended) return REASON_SUSPENDED;
    if (npc->incapacitated) return REASON_INCAPACITATED;
    return REASON_NONE;
}

static inline struct encounter meet(const struct scan *scan, const struct actor *other)
{
    return encounter_between(scan->npc, other, &scan->world->settings, scan->world->now_ms);
}

bool scan_perceives(const struct world *world, const struct encounter *encounter)
{
    return encounter_in_range(encounter) && awareness_holds(encounter) &&
           sight_is_clear(world, encounter->npc, encounter->other);
}

static const struct recollection *recollection_of(const struct scan *scan, const struct actor *other)
{
    LIST_EACH (recollection, scan->opponents)
        if (recollection->opponent->actor == other) return recollection;
    return NULL;
}

static bool has_greeted(const struct actor *npc, const struct actor *other)
{
    LIST_EACH (greeted, npc->mind.greeted)
        if (greeted->slot == other->slot && greeted->stamp == other->serial) return true;
    return false;
}

static inline void recall(const struct scan *scan, const struct actor *other, struct encounter *encounter)
{
    *encounter = meet(scan, other);
    encounter->is_opponent = recollection_of(scan, other) != NULL;
    encounter->greeted = has_greeted(scan->npc, other) && (scan->idle || !greet_is_forgotten(encounter));
}

struct encounter scan_encounter(const struct scan *scan, const struct actor *other)
{
    struct encounter encounter;
    recall(scan, other, &encounter);
    return encounter;
}

actor_list *scan_candidates(struct scan *scan)
{
    scan->nearby.count = 0;
    neighbours_add_players(scan);
    neighbours_add_opponents(scan);
    neighbours_add(scan, scan->world->settings.scan_range, TAG_NPC);
    neighbours_sift(scan);
    return &scan->nearby;
}

static void begin(struct scan *scan, const struct world *world, const struct actor *npc)
{
    scan->world = world;
    scan->npc = npc;
    scan->idle = scan_idle_reason(npc) != REASON_NONE;
    scan->opponents.count = scan->players.count = scan->nearby.count = 0;
    scan->chosen = (struct option){0};
}

bool scan_keeps(const struct scan *scan, const struct opponent *opponent, bool *perceived)
{
    *perceived = false;
    if (scan->idle) return true;
    if (actors_are_allies(scan->npc, opponent->actor)) return false;
    struct encounter encounter = meet(scan, opponent->actor);
    *perceived = scan_perceives(scan->world, &encounter);
    return *perceived || !combat_is_forgotten(scan->world, opponent);
}

/* Step 2. */
static void recall_opponents(struct scan *scan)
{
    LIST_EACH (opponent, scan->npc->mind.opponents) {
        bool perceived;
        if (scan_keeps(scan, opponent, &perceived))
            LIST_PUSH(scan->opponents, (struct recollection){opponent, perceived});
    }
}

/* Step 3. */
static void notice_players(struct scan *scan)
{
    neighbours_add_players(scan);
    LIST_EACH (player, scan->nearby) {
        struct encounter encounter = meet(scan, *player);
        if (scan_perceives(scan->world, &encounter))
            LIST_PUSH(scan->players, (struct sighting){*player, encounter.span});
    }
}

static inline bool find_option(const struct scan *scan, struct actor *other,
                               const struct encounter *encounter, enum action action, struct option *option)
{
    struct verdict verdict = action_weight(action, encounter);
    if (verdict.weight == 0 || leash_forbids(encounter, action)) return false;
    *option = (struct option){other, action, verdict, .perceived = true, .span = encounter->span};
    if (!encounter->is_opponent) return true;

    const struct recollection *recollection = recollection_of(scan, other);
    option->is_opponent = true;
    option->perceived = recollection->perceived;
    option->threat = recollection->opponent->threat;
    return option->perceived || action == ACTION_FIGHT;
}

bool scan_find_option(const struct scan *scan, struct actor *other, const struct encounter *encounter,
                      enum action action, struct option *option)
{
    return find_option(scan, other, encounter, action, option);
}

static bool beats_chosen(const struct scan *scan, const struct option *option)
{
    if (scan->world->settings.selection == SELECTION_FIRST) return selection_displaces(option, &scan->chosen);
    return selection_prefers(option, &scan->chosen, scan->npc->mind.target);
}

/* Step 6, for the actions from `first` to `last`. Perception costs most, so it is tested last, and not at all
 * for an actor that has been tested before. */
static inline void offer(struct scan *scan, struct actor *other, enum action first, enum action last,
                         bool tested)
{
    struct encounter encounter;
    recall(scan, other, &encounter);

#pragma GCC unroll 4
    for (enum action action = first; action <= last; action++) {
        struct option option;
        if (!find_option(scan, other, &encounter, action, &option) || !beats_chosen(scan, &option)) continue;
        if (!tested && !encounter.is_opponent && !scan_perceives(scan->world, &encounter)) return;
        tested = true;
        scan->chosen = option;
    }
}

static double look_range(const struct scan *scan)
{
    return lesser(scan->world->settings.look_range, scan->world->settings.scan_range);
}

/* For one that has not come from the index. `other` may be NULL. */
static void offer_if_near(struct scan *scan, struct actor *other, enum action first, enum action last)
{
    if (other && other != scan->npc && other->filing.space == scan->npc->filing.space && actor_in_play(other))
        offer(scan, other, first, last, false);
}

/* `range` is in rule units. */
static void search_around(struct scan *scan, double range, uint32_t tags, bool near_first,
                          void (*visit)(struct tree_search *search, struct tree_spot *spot))
{
    struct tree_search search = space_search_around(scan->npc, range / scan->world->settings.scale, tags);
    search.near_first = near_first;
    search.visit = visit;
    search.context = scan;
    point_tree_search(&scan->npc->filing.space->index, &search);
}

/* For a search that can find nothing weightier than what has been chosen, the target having been offered
 * before: only a nearer option can still win, or one as near that comes first by id. */
static void close_in(struct tree_search *search, const struct option *chosen)
{
    if (chosen->span > search->radius) return;
    search->radius = chosen->span;
    search->last_name = chosen->other->id;
}

static bool has_chosen_to_act(const struct scan *scan)
{
    return scan->chosen.perceived && scan->chosen.action >= ACTION_FIGHT;
}

/* How far away aggression could still outweigh the option chosen so far, werewolves aside. */
static double quarry_range(const struct scan *scan, bool has_enemies)
{
    const struct settings *settings = &scan->world->settings;
    double horizon =
        fight_horizon(scan->npc, settings, has_enemies, greater(scan->chosen.verdict.weight, FULL_WEIGHT));
    return lesser(greater(horizon, 0), settings->scan_range);
}

static bool has_enemies(uint32_t quarry_tags)
{
    return quarry_tags >> TAG_FIRST_FACTION_BIT;
}

static void offer_quarry(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    const struct settings *settings = &scan->world->settings;
    const struct option *chosen = &scan->chosen;
    offer(scan, space_actor_at(spot), ACTION_FIGHT, ACTION_FIGHT, false);
    search->radius = quarry_range(scan, has_enemies(search->tags)) / settings->scale;
    search->last_name = NULL;
    if (has_chosen_to_act(scan) && fight_ceiling(scan->npc, settings, has_enemies(search->tags),
                                                 chosen->span * settings->scale) <= chosen->verdict.weight)
        close_in(search, chosen);
}

static void offer_provoker(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    offer(scan, space_actor_at(spot), ACTION_FIGHT, ACTION_FIGHT, false);
    if (has_chosen_to_act(scan)) close_in(search, &scan->chosen);
}

static void offer_foes(struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct point_tree *index = &npc->filing.space->index;
    double range = scan->world->settings.scan_range;
    uint32_t quarry = neighbours_quarry_tags(scan);
    uint32_t provokers = neighbours_provoker_tags(scan);
    LIST_EACH (attacker, npc->attackers) offer(scan, *attacker, ACTION_FIGHT, ACTION_FIGHT, false);
    if (!point_tree_may_have(index, quarry | provokers)) return;

    offer_if_near(scan, npc->mind.target, ACTION_FIGHT, ACTION_FIGHT);
    if (point_tree_may_have(index, quarry)) {
        double reach = quarry_range(scan, has_enemies(quarry));
        if (fight_ceiling(npc, &scan->world->settings, has_enemies(quarry), 0) >= FULL_WEIGHT)
            search_around(scan, reach, quarry, true, offer_quarry);
        scan->nearby.count = 0;
        neighbours_add(scan, range, TAG_WEREWOLF);
        LIST_EACH (werewolf, scan->nearby) offer(scan, *werewolf, ACTION_FIGHT, ACTION_FIGHT, false);
    }
    if (scan->chosen.verdict.weight <= FULL_WEIGHT)
        search_around(scan, range, provokers, false, offer_provoker);
}

static void offer_look(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    actor_prefetch_outside(space_actor_at(spot));
    offer(scan, space_actor_at(spot), ACTION_LOOK_AT, ACTION_LOOK_AT, false);
    if (scan->chosen.other) close_in(search, &scan->chosen);
}

static void look_around(struct scan *scan)
{
    offer_if_near(scan, scan->npc->mind.target, ACTION_LOOK_AT, ACTION_LOOK_AT);
    if (!scan->chosen.other && look_is_possible(scan->npc))
        search_around(scan, look_range(scan), TAG_NPC, true, offer_look);
}

static void select_best(struct scan *scan)
{
    LIST_EACH (recollection, scan->opponents)
        offer(scan, recollection->opponent->actor, ACTION_FIGHT, ACTION_FIGHT, true);
    if (scan->chosen.perceived) return; /* nothing outranks a running fight */

    LIST_EACH (sighting, scan->players)
        offer(scan, sighting->player, ACTION_LOOK_AT, ACTION_UPHOLD_LAW, true);

    if (sight_needs_reports(scan->world, scan->npc)) {
        LIST_EACH (report, scan->npc->mind.sights)
            offer_if_near(scan, sight_report_target(scan->world, report), ACTION_LOOK_AT, ACTION_FIGHT);
        return;
    }
    offer_foes(scan);
    if (!scan->chosen.other) look_around(scan);
}

static void select_first(struct scan *scan)
{
    neighbours_add_opponents(scan);
    neighbours_add_foes(scan);
    neighbours_add(scan, look_range(scan), TAG_NPC);
    neighbours_sift(scan);
    LIST_EACH (other, scan->nearby) offer(scan, *other, ACTION_LOOK_AT, ACTION_UPHOLD_LAW, false);
}

/* Step 7. */
static struct decision conclude(const struct scan *scan)
{
    const struct option *chosen = &scan->chosen;
    if (!chosen->other) return (struct decision){.action = ACTION_NONE, .reason = REASON_NOTHING_TO_DO};

    struct decision decision = {chosen->action, chosen->verdict.reason, chosen->other, chosen->verdict.weight,
                                chosen->perceived ? actor_head(chosen->other, &scan->world->settings)
                                                  : recollection_of(scan, chosen->other)->opponent->seen_at};
    if (chosen->action != ACTION_FIGHT) return decision;

    struct encounter encounter = meet(scan, chosen->other);
    if (fear_rating(&encounter) >= FULL_WEIGHT) {
        decision.action = ACTION_FLEE;
        decision.reason = REASON_AFRAID;
    } else if (!chosen->perceived) {
        decision.action = ACTION_SEARCH;
        decision.reason = REASON_LOST_SIGHT;
    }
    return decision;
}

void scan_decide(struct scan *scan, const struct world *world, const struct actor *npc)
{
    begin(scan, world, npc);
    recall_opponents(scan);
    if (scan->idle) {
        scan->decision = (struct decision){.action = ACTION_NONE, .reason = scan_idle_reason(npc)};
        return;
    }
    notice_players(scan);
    if (leash_has_strayed(npc, &world->settings, world->now_ms)) {
        scan->decision =
            (struct decision){.action = ACTION_RETURN, .reason = REASON_LEASH, .point = npc->home};
        return;
    }
    if (world->settings.selection == SELECTION_FIRST)
        select_first(scan);
    else
        select_best(scan);
    scan->decision = conclude(scan);
}

/* The best option, looks aside, that the NPC would have on a candidate in plain sight. */
static struct option best_in_sight(const struct scan *scan, struct actor *other,
                                   const struct encounter *encounter)
{
    struct option best = {0};
    for (enum action action = ACTION_GREET; action <= ACTION_UPHOLD_LAW; action++) {
        struct option option;
        if (find_option(scan, other, encounter, action, &option) &&
            selection_prefers(&option, &best, scan->npc->mind.target))
            best = option;
    }
    return best;
}

static int compare_doubts(const void *left, const void *right, void *target)
{
    const struct option *a = left;
    const struct option *b = right;
    if (a->action != ACTION_NONE || b->action != ACTION_NONE) return selection_prefers(a, b, target) ? -1 : 1;
    return a->span != b->span ? COMPARE(a->span, b->span) : strcmp(a->other->id, b->other->id);
}

const actor_list *scan_doubts(struct scan *scan, const struct world *world, const struct actor *npc)
{
    begin(scan, world, npc);
    LIST_EACH (opponent, npc->mind.opponents)
        if (!actors_are_allies(npc, opponent->actor))
            LIST_PUSH(scan->opponents, (struct recollection){opponent, .perceived = true});
    neighbours_add_players(scan);
    neighbours_add_opponents(scan);
    neighbours_add_foes(scan);
    neighbours_sift(scan);

    scan->ranking.count = 0;
    LIST_EACH (other, scan->nearby) {
        struct encounter encounter = scan_encounter(scan, *other);
        if (!encounter.is_opponent && !awareness_holds(&encounter)) continue;
        struct option best = best_in_sight(scan, *other, &encounter);
        if (best.other)
            LIST_PUSH(scan->ranking, best);
        else if (actor_is_player(*other))
            LIST_PUSH(scan->ranking, (struct option){*other, ACTION_NONE, .span = encounter.span});
    }
    if (scan->ranking.count > 1)
        qsort_r(scan->ranking.items, scan->ranking.count, sizeof(struct option), compare_doubts,
                npc->mind.target);

    scan->nearby.count = 0;
    LIST_EACH (option, scan->ranking) LIST_PUSH(scan->nearby, option->other);
    return &scan->nearby;
}

void scan_free(struct scan *scan)
{
    LIST_FREE(scan->opponents);
    LIST_FREE(scan->players);
    LIST_FREE(scan->nearby);
    LIST_FREE(scan->ranking);
}
