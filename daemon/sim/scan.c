#include "sim/scan.h"

#include "sim/behaviour_choice.h"
#include "sim/combat.h"
#include "sim/neighbours.h"
#include "sim/sight.h"

/* A scan does not visit every neighbour. It weighs every action toward each player that it perceives, and
 * toward NPCs only those actions that concern them (see rules/action.h): foes are marked in the index, and of
 * those who all weigh the same only the nearest can win.
 *
 * The steps are those of "The scan" in docs/rules.md. */

enum reason scan_idle_reason(const struct actor *npc)
{
    if (!npc->in_play) return actor_is_dead(npc) ? REASON_DEAD : REASON_SUSPENDED;
    if (actor_flag(npc, ACTOR_INCAPACITATED)) return REASON_INCAPACITATED;
    return actor_is_asleep(npc) ? REASON_ASLEEP : REASON_NONE;
}

static inline struct encounter meet(const struct scan *scan, const struct actor *other)
{
    return encounter_between(scan->npc, other, &scan->world->settings, scan->world->now_ms);
}

/* This and scan_find_option() are inline for the sake of offer(). */
inline __attribute__((always_inline)) struct encounter scan_encounter(const struct scan *scan,
                                                                      const struct actor *other)
{
    struct encounter encounter = meet(scan, other);
    encounter.is_opponent = neighbours_find_opponent(scan, other) != NULL;
    encounter.greeted =
        actor_memory_of(scan->npc, MEMORY_GREETED, other) && (scan->idle || !greet_is_forgotten(&encounter));
    encounter.has_player_near = scan->has_player_near;
    return encounter;
}

static double sensing_range(const struct world *world, const struct actor *npc)
{
    const struct settings *settings = &world->settings;
    double view =
        senses_view_range(actor_number(npc, ACTOR_VIEW_RANGE), world->extremes.visibility, settings);
    double near = MAX(senses_hearing_range(npc), settings->concealed_range);
    /* Any of its opponents may be marked. */
    bool may_track = actions[npc->state.action].is_chase || actor_in_combat(npc);
    return MIN(MAX(view, near) * (may_track ? TRACKING_FACTOR : 1), settings->scan_range);
}

static void begin(struct scan *scan, const struct world *world, const struct actor *npc)
{
    scan->world = world;
    scan->npc = npc;
    scan->idle = scan_idle_reason(npc) != REASON_NONE;
    scan->opponents.count = scan->players.count = scan->nearby.count = 0;
    scan->chosen = (struct option){0};
    scan->behaviour = NULL;
    scan->has_player_near = false;
    scan->range =
        senses_are_plain(npc, &world->settings) ? world->settings.scan_range : sensing_range(world, npc);
}

bool scan_keeps(const struct scan *scan, const struct opponent *opponent, const struct actor *other,
                bool *perceived)
{
    *perceived = false;
    if (scan->idle) return true;
    if (actors_are_allies(scan->npc, other)) return false;
    struct encounter encounter = meet(scan, other);
    *perceived = scan_perceives(scan->world, &encounter);
    if (scan->npc->state.action == ACTION_FLEE && fear_has_escaped(&encounter, *perceived, opponent->seen_ms))
        return false;
    return *perceived || !combat_is_forgotten(scan->world, opponent);
}

/* Step 2. */
static void recall_opponents(struct scan *scan)
{
    MEMORY_EACH (struct opponent, opponent, scan->npc, MEMORY_OPPONENTS) {
        bool perceived;
        if (scan_keeps(scan, opponent, opponent->actor, &perceived))
            LIST_PUSH(scan->opponents, (struct kept_opponent){opponent, perceived});
    }
}

/* Step 3. */
static void notice_players(struct scan *scan)
{
    if (!scan->world->players) return;
    neighbours_add(scan, scan->range, TAG_PLAYER);
    LIST_EACH (player, scan->nearby) {
        struct encounter encounter = meet(scan, *player);
        if (!scan->has_player_near && encounter.settings->look_duration_ms > 0)
            scan->has_player_near = senses_reach(&encounter);
        if (scan_perceives(scan->world, &encounter))
            LIST_PUSH(scan->players, (struct sighting){*player, encounter.span});
    }
}

inline bool scan_find_option(const struct scan *scan, struct actor *other, const struct encounter *encounter,
                             enum action action, struct option *option)
{
    struct verdict verdict = actions[action].weigh(encounter);
    if (verdict.weight == 0 || leash_forbids(encounter, action)) return false;
    *option = (struct option){other, action, verdict, .perceived = true, .span = encounter->span};
    if (!encounter->is_opponent) return true;

    const struct kept_opponent *kept = neighbours_find_opponent(scan, other);
    option->is_opponent = true;
    option->perceived = kept->perceived;
    option->threat = kept->opponent->threat;
    if (!option->perceived) option->verdict = accepted(REASON_OPPONENT); /* even in a frenzy */
    return option->perceived || action == ACTION_FIGHT;
}

static bool beats_chosen(const struct scan *scan, const struct option *option)
{
    if (scan->world->settings.selection == SELECTION_FIRST) return selection_displaces(option, &scan->chosen);
    return selection_prefers(option, &scan->chosen, scan->npc->state.target);
}

/* Step 6, for the actions with one of those concerns. Perception costs most, so it is tested last, and not at
 * all for an actor that has been tested before. */
static inline __attribute__((always_inline)) void offer(struct scan *scan, struct actor *other,
                                                        enum concern concerns, bool tested)
{
    struct encounter encounter = scan_encounter(scan, other);

#pragma GCC unroll 32
    WEIGHED_EACH (action, concerns) {
        struct option option;
        if (!scan_find_option(scan, other, &encounter, action, &option) || !beats_chosen(scan, &option))
            continue;
        if (!tested && !encounter.is_opponent && !scan_perceives(scan->world, &encounter)) return;
        tested = true;
        scan->chosen = option;
    }
}

static void offer_foe(struct scan *scan, struct actor *other)
{
    offer(scan, other, CONCERNS_FOES, false);
}

static double range_of(const struct scan *scan, enum action action)
{
    const struct settings *settings = &scan->world->settings;
    double range = actions[action].range(scan->npc, settings);
    return MIN(range, scan->range);
}

/* `range` is in rule units. */
static struct tree_search prepare_search(struct scan *scan, double range, uint64_t tags, bool near_first,
                                         void (*visit)(struct tree_search *search, struct tree_spot *spot))
{
    struct tree_search search = space_search_around(scan->npc, range / scan->world->settings.scale, tags);
    search.near_first = near_first;
    search.visit = visit;
    search.context = scan;
    return search;
}

static void search_around(struct scan *scan, double range, uint64_t tags, bool near_first,
                          void (*visit)(struct tree_search *search, struct tree_spot *spot))
{
    struct tree_search search = prepare_search(scan, range, tags, near_first, visit);
    point_tree_search(&scan->npc->space->index, &search);
}

/* For a search that can find nothing weightier than what has been chosen, the target having been offered
 * before: only a nearer option can still win, or one as near that comes first by id. */
static void close_in(struct tree_search *search, const struct option *chosen)
{
    if (chosen->span > search->radius) return;
    search->radius = chosen->span;
    search->last_name = chosen->other->id;
}

static bool has_chosen_as_urgent(const struct scan *scan, enum action action)
{
    return actions[scan->chosen.action].urgency >= actions[action].urgency;
}

/* Whether it has chosen something at least as urgent as a fight, toward one that it perceives. */
static bool has_chosen_to_act(const struct scan *scan)
{
    return scan->chosen.perceived && has_chosen_as_urgent(scan, ACTION_FIGHT);
}

/* How far away aggression could still outweigh the option chosen so far, werewolves aside. */
static double quarry_range(const struct scan *scan, bool has_enemies)
{
    const struct settings *settings = &scan->world->settings;
    double horizon =
        fight_horizon(scan->npc, settings, has_enemies, MAX(scan->chosen.verdict.weight, FULL_WEIGHT));
    return MIN(MAX(horizon, 0), scan->range);
}

static bool has_enemies(uint64_t quarry_tags)
{
    return quarry_tags & TAG_ANY_FACTION;
}

static void offer_quarry(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    const struct settings *settings = &scan->world->settings;
    const struct option *chosen = &scan->chosen;
    offer_foe(scan, space_actor_at(spot));
    search->radius = quarry_range(scan, has_enemies(search->tags)) / settings->scale;
    search->last_name = NULL;
    if (has_chosen_to_act(scan) && fight_ceiling(scan->npc, settings, has_enemies(search->tags),
                                                 chosen->span * settings->scale) <= chosen->verdict.weight)
        close_in(search, chosen);
}

static void offer_provoker(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    offer_foe(scan, space_actor_at(spot));
    if (has_chosen_to_act(scan)) close_in(search, &scan->chosen);
}

/* In a battle nearly every enemy is fighting an ally, and so weighs no more than a provoker. The search
 * passes over those, or it would go through them all for one who weighs more. */
static void seek_quarry(struct scan *scan, uint64_t tags)
{
    double range = quarry_range(scan, has_enemies(tags));
    struct tree_search search = prepare_search(scan, range, tags, true, offer_quarry);
    search.second_tags = neighbours_unprovoking_tags(scan);
    point_tree_search(&scan->npc->space->index, &search);
    if (!search.second_tags) return;
    /* The one whom such an enemy fights may be the NPC itself, which is forgetting it just now. */
    MEMORY_EACH (struct opponent, opponent, scan->npc, MEMORY_OPPONENTS) offer_foe(scan, opponent->actor);
}

static void offer_foes(struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct point_tree *index = &npc->space->index;
    double range = scan->range;
    uint64_t quarry = neighbours_quarry_tags(scan);
    uint64_t provokers = neighbours_provoker_tags(scan);
    MEMORY_EACH (struct actor *, attacker, npc, MEMORY_ATTACKERS) offer_foe(scan, *attacker);
    if (!point_tree_may_have(index, quarry | provokers)) return;

    if (scan_has_at_hand(scan, npc->state.target)) offer_foe(scan, npc->state.target);
    if (point_tree_may_have(index, quarry)) {
        if (fight_ceiling(npc, &scan->world->settings, has_enemies(quarry), 0) >= FULL_WEIGHT)
            seek_quarry(scan, quarry);
        scan->nearby.count = 0;
        neighbours_add(scan, range, TAG_WEREWOLF);
        LIST_EACH (werewolf, scan->nearby) offer_foe(scan, *werewolf);
    }
    if (scan->chosen.verdict.weight <= FULL_WEIGHT)
        search_around(scan, range, provokers, false, offer_provoker);
}

static void offer_near(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    actor_prefetch_outside(space_actor_at(spot));
    offer(scan, space_actor_at(spot), CONCERNS_NEAREST, false);
    if (has_chosen_as_urgent(scan, scan->sought)) close_in(search, &scan->chosen);
}

/* Players and the target, which win ties, have been offered before. */
static bool nearest_could_win(const struct scan *scan, enum action action)
{
    return scan->chosen.verdict.weight <= FULL_WEIGHT && !has_chosen_as_urgent(scan, action);
}

static void offer_nearest(struct scan *scan)
{
    struct actor *target = scan->npc->state.target;
    const struct encounter alone = {scan->npc, NULL, &scan->world->settings, scan->world->now_ms,
                                    .has_player_near = scan->has_player_near};
    WEIGHED_EACH (action, CONCERNS_NEAREST) {
        if (!nearest_could_win(scan, action)) continue;
        scan->sought = action;
        if (scan_has_at_hand(scan, target)) offer(scan, target, CONCERNS_NEAREST, false);
        if (nearest_could_win(scan, action) &&
            (!actions[action].is_possible || actions[action].is_possible(&alone)))
            search_around(scan, range_of(scan, action), TAG_NPC, true, offer_near);
    }
}

static void offer_feared(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    offer(scan, space_actor_at(spot), CONCERNS_FEARED, false);
    if (scan->chosen.action == ACTION_FLEE) close_in(search, &scan->chosen);
}

static void offer_dangers(struct scan *scan)
{
    struct actor *target = scan->npc->state.target;
    uint64_t tags = neighbours_feared_tags(scan);
    if (!tags) return;
    LIST_EACH (kept, scan->opponents) offer(scan, kept->opponent->actor, CONCERNS_FEARED, true);
    LIST_EACH (sighting, scan->players) offer(scan, sighting->player, CONCERNS_FEARED, true);
    if (scan_has_at_hand(scan, target)) offer(scan, target, CONCERNS_FEARED, false);
    search_around(scan, scan->range, tags, true, offer_feared);
}

static void offer_anyone(struct tree_search *search, struct tree_spot *spot)
{
    struct scan *scan = search->context;
    offer_foe(scan, space_actor_at(spot));
    if (scan->chosen.verdict.reason == REASON_FRENZY) close_in(search, &scan->chosen);
}

static void offer_in_frenzy(struct scan *scan)
{
    if (scan_has_at_hand(scan, scan->npc->state.target)) offer_foe(scan, scan->npc->state.target);
    search_around(scan, scan->range, TAG_NPC, true, offer_anyone);
}

static void offer_culprit(struct tree_search *search, struct tree_spot *spot)
{
    offer(search->context, space_actor_at(spot), CONCERNS_CULPRITS, false);
}

static void select_best(struct scan *scan)
{
    LIST_EACH (kept, scan->opponents) offer(scan, kept->opponent->actor, CONCERNS_FOES, true);
    if (scan->world->settings.relations) offer_dangers(scan);
    /* Nothing outranks a flight from danger or a running fight. */
    if (scan->chosen.perceived && !scan->npc->is_frenzied) return;

    LIST_EACH (sighting, scan->players)
        offer(scan, sighting->player, CONCERNS_PLAYERS | CONCERNS_FOES | CONCERNS_NEAREST, true);

    if (sight_needs_reports(scan->world, scan->npc)) {
        MEMORY_EACH (struct sight_report, report, scan->npc, MEMORY_SIGHTS) {
            struct actor *other = sight_report_target(scan->world, report);
            if (scan_has_at_hand(scan, other)) offer(scan, other, CONCERNS_ANY, false);
        }
        return;
    }
    if (actor_flag(scan->npc, ACTOR_GUARD))
        search_around(scan, scan->range, TAG_CULPRIT, false, offer_culprit);
    if (scan->npc->is_frenzied)
        offer_in_frenzy(scan);
    else
        offer_foes(scan);
    offer_nearest(scan);
}

/* The players are in `nearby` already. */
static void select_first(struct scan *scan)
{
    WEIGHED_EACH (action, CONCERNS_NEAREST) neighbours_add(scan, range_of(scan, action), TAG_NPC);
    neighbours_list(scan, neighbours_concern_tags(scan));
    LIST_EACH (other, scan->nearby) offer(scan, *other, CONCERNS_ANY, false);
}

/* In place of step 6. Returns whether the NPC is taunted. */
static bool select_taunter(struct scan *scan)
{
    if (!actor_has_memory(scan->npc, MEMORY_TAUNT)) return false;
    LIST_EACH (kept, scan->opponents) {
        struct actor *other = kept->opponent->actor;
        if (!actor_is_taunted_by(scan->npc, other)) continue;
        scan->chosen =
            (struct option){other, ACTION_FIGHT,           accepted(REASON_TAUNTED), kept->perceived,
                            true,  kept->opponent->threat, meet(scan, other).span};
        return true;
    }
    return false;
}

static void select_option(struct scan *scan)
{
    if (select_taunter(scan)) return;
    if (scan->world->settings.selection == SELECTION_FIRST)
        select_first(scan);
    else
        select_best(scan);
    if (actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) behaviour_choose(scan);
}

static struct decision conclude_behaviour(const struct scan *scan)
{
    struct actor *target = scan->chosen.other;
    struct vec3 point = target ? actor_head(target, &scan->world->settings) : actor_position(scan->npc);
    return (struct decision){ACTION_CUSTOM, REASON_BEHAVIOUR, target,          scan->behaviour->weight, point,
                             true,          scan->behaviour,  scan->is_running};
}

/* Step 7. */
static struct decision conclude(const struct scan *scan)
{
    const struct option *chosen = &scan->chosen;
    if (scan->behaviour) return conclude_behaviour(scan);
    if (!chosen->other) return (struct decision){.action = ACTION_NONE, .reason = REASON_NOTHING_TO_DO};

    struct decision decision = {chosen->action,
                                chosen->verdict.reason,
                                chosen->other,
                                chosen->verdict.weight,
                                chosen->perceived
                                    ? actor_head(chosen->other, &scan->world->settings)
                                    : neighbours_find_opponent(scan, chosen->other)->opponent->seen_at,
                                .perceived = chosen->perceived};
    if (chosen->action != ACTION_FIGHT) return decision;

    struct encounter encounter = meet(scan, chosen->other);
    if (decision.reason != REASON_TAUNTED && fear_prevails(&encounter)) {
        decision.action = ACTION_FLEE;
        decision.reason = REASON_AFRAID;
    } else if (!chosen->perceived) {
        decision.action = ACTION_SEARCH;
        decision.reason = REASON_LOST_SIGHT;
    }
    return decision;
}

void scan_choose(struct scan *scan, const struct world *world, const struct actor *npc)
{
    begin(scan, world, npc);
    recall_opponents(scan);
    if (scan->idle) {
        scan->decision = (struct decision){.action = ACTION_NONE, .reason = scan_idle_reason(npc)};
        return;
    }
    notice_players(scan);
    bool has_strayed = leash_has_strayed(npc, &world->settings, world->now_ms);
    if (has_strayed || patience_is_retreating(npc, &world->settings, world->now_ms)) {
        scan->decision = (struct decision){ACTION_RETURN, has_strayed ? REASON_LEASH : REASON_GAVE_UP,
                                           .point = actor_home(npc)};
        return;
    }
    select_option(scan);
    scan->decision = conclude(scan);
}

/* The best option, looks aside, that the NPC would have on a candidate in plain sight. */
static struct option best_in_sight(const struct scan *scan, struct actor *other,
                                   const struct encounter *encounter)
{
    struct option best = {0};
    WEIGHED_EACH (action, CONCERNS_ANY & ~CONCERNS_NEAREST) {
        struct option option;
        if (scan_find_option(scan, other, encounter, action, &option) &&
            selection_prefers(&option, &best, scan->npc->state.target))
            best = option;
    }
    return best;
}

static int compare_sight_targets(const void *left, const void *right, void *target)
{
    const struct option *a = left;
    const struct option *b = right;
    if (a->action != ACTION_NONE || b->action != ACTION_NONE) return selection_prefers(a, b, target) ? -1 : 1;
    return a->span != b->span ? COMPARE(a->span, b->span) : strcmp(a->other->id, b->other->id);
}

const actor_list *scan_sight_targets(struct scan *scan, const struct world *world, const struct actor *npc)
{
    begin(scan, world, npc);
    MEMORY_EACH (struct opponent, opponent, npc, MEMORY_OPPONENTS)
        if (!actors_are_allies(npc, opponent->actor))
            LIST_PUSH(scan->opponents, (struct kept_opponent){opponent, .perceived = true});
    neighbours_list(scan, TAG_PLAYER | neighbours_concern_tags(scan));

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
        qsort_r(scan->ranking.items, scan->ranking.count, sizeof(struct option), compare_sight_targets,
                npc->state.target);

    scan->nearby.count = 0;
    LIST_EACH (option, scan->ranking) LIST_PUSH(scan->nearby, option->other);
    return &scan->nearby;
}
