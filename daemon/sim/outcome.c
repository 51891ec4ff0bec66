#include "sim/outcome.h"

#include "rules/ability.h"
#include "sim/attacks.h"
#include "sim/bodies.h"
#include "sim/combat.h"
#include "sim/cooldowns.h"
#include "sim/decide.h"
#include "sim/lookahead.h"
#include "sim/mind.h"
#include "sim/plans.h"
#include "sim/routines.h"
#include "sim/walk_steer.h"

#define MAX_SIGHT_TARGETS 16
#define SIGHT_WAIT_MS 1000

static void remember_opponents(struct world *world, struct actor *npc, const struct scan *scan)
{
    /* From the back, so that dropping one moves none that is still to be matched with those kept. */
    uint32_t kept = scan->opponents.count;
    for (uint32_t i = actor_item_count(npc, MEMORY_OPPONENTS); i-- > 0;) {
        struct opponent *opponent = combat_opponent(npc, i);
        if (kept == 0 || scan->opponents.items[kept - 1].opponent != opponent)
            combat_drop(world, npc, opponent);
        else if (scan->opponents.items[--kept].perceived)
            combat_see(world, npc, opponent);
    }
}

static void forget_greetings(struct world *world, struct actor *npc)
{
    const struct actor_ref *greeted = actor_items(npc, MEMORY_GREETED);
    for (uint32_t i = actor_item_count(npc, MEMORY_GREETED); i-- > 0;) {
        const struct actor *player = world_resolve(world, greeted[i]);
        if (player && player->space == npc->space) {
            struct encounter encounter = encounter_between(npc, player, &world->settings, world->now_ms);
            if (!greet_is_forgotten(&encounter)) continue;
        }
        mind_remove(world, npc, MEMORY_GREETED, &greeted[i]);
    }
}

static int compare_nearness(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;
    return a->span != b->span ? COMPARE(a->span, b->span) : strcmp(a->player->id, b->player->id);
}

static int compare_slots(const void *left, const void *right)
{
    return COMPARE(((const struct sighting *)left)->player->slot,
                   ((const struct sighting *)right)->player->slot);
}

/* Cuts the scan's players down to those that the NPC is aware of, in the order of their slots. */
static void narrow_to_aware(struct scan *scan)
{
    uint32_t kept = 0;
    LIST_EACH (sighting, scan->players)
        if (!actors_are_allies(scan->npc, sighting->player)) scan->players.items[kept++] = *sighting;
    scan->players.count = kept;
    if (kept > MAX_AWARE_OF) {
        LIST_SORT(scan->players, compare_nearness);
        scan->players.count = MAX_AWARE_OF;
    }
    for (uint32_t i = 1; i < scan->players.count; i++) {
        if (compare_slots(&scan->players.items[i - 1], &scan->players.items[i]) < 0) continue;
        LIST_SORT(scan->players, compare_slots);
        return;
    }
}

static void emit_awareness(struct world *world, const struct actor *npc)
{
    world->scratch.length = 0;
    size_t middle = world_pack_ids(world, &world->noticed);
    size_t end = world_pack_ids(world, &world->lost);
    struct event event = {
        .type = EVENT_AWARENESS,
        .noticed = {world->scratch.bytes, middle},
        .lost = {world->scratch.bytes + middle, end - middle},
    };
    world_emit(world, npc, &event);
}

static void update_awareness(struct world *world, struct actor *npc, struct scan *scan)
{
    if (scan->players.count == 0 && !actor_has_memory(npc, MEMORY_AWARE_OF)) return;
    narrow_to_aware(scan);
    world->noticed.count = world->lost.count = 0;

    uint32_t next = 0;
    MEMORY_EACH (struct actor_ref, before, npc, MEMORY_AWARE_OF) {
        struct actor *player = world_resolve(world, *before);
        if (!player) continue; /* a removed player leaves with no event */
        for (; next < scan->players.count && scan->players.items[next].player->slot < player->slot; next++)
            LIST_PUSH(world->noticed, scan->players.items[next].player);
        if (next < scan->players.count && scan->players.items[next].player == player)
            next++;
        else
            LIST_PUSH(world->lost, player);
    }
    for (; next < scan->players.count; next++) LIST_PUSH(world->noticed, scan->players.items[next].player);

    if (world->noticed.count > 0 || world->lost.count > 0)
        emit_awareness(world, npc);
    else if (actor_item_count(npc, MEMORY_AWARE_OF) == scan->players.count)
        return;
    struct actor_ref *refs = mind_resize(world, npc, MEMORY_AWARE_OF, scan->players.count);
    LIST_EACH (sighting, scan->players) *refs++ = ref_to(sighting->player);
}

static void act_on(struct world *world, struct actor *npc, const struct decision *decision)
{
    struct actor *target = decision->target;
    enum reason reason = decision->reason;
    switch (decision->action) {
    case ACTION_RETURN: combat_drop_all(world, npc); break;
    case ACTION_GREET: mind_remember(world, npc, MEMORY_GREETED, target); break;
    case ACTION_FIGHT:
        if (!actor_find_opponent(npc, target))
            combat_take_on(world, npc, target, reason == REASON_AGGRESSION || reason == REASON_FRENZY);
        break;
    case ACTION_FLEE:
        if (reason == REASON_AFRAID && !actor_find_opponent(npc, target)) combat_oppose(world, npc, target);
        break;
    default: break;
    }
}

static void note_look(struct world *world, struct actor *npc, struct actor *target)
{
    mind_set_moment(world, npc, MEMORY_LAST_LOOK, world->now_ms);
    if (actor_is_player(target))
        ((struct dated_ref *)mind_remember(world, npc, MEMORY_LOOKS, target))->ms = world->now_ms;
}

static void forget_looks(struct world *world, struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_LAST_LOOK) ||
        look_is_recent(actor_moment_ms(npc, MEMORY_LAST_LOOK), &world->settings, world->now_ms))
        return;
    mind_forget(world, npc, MEMORY_LAST_LOOK);
    mind_forget(world, npc, MEMORY_LOOKS);
}

/* Each of these two keeps what an `action` event says beside the state. It returns whether that has changed.
 */
static bool adopt_behaviour(struct world *world, struct actor *npc, const struct decision *decision)
{
    const struct behaviour *behaviour = decision->behaviour;
    bool has_changed = strcmp(behaviour ? behaviour->id : "", actor_behaviour(npc)) != 0;
    if (!behaviour) {
        mind_forget(world, npc, MEMORY_CUSTOM);
    } else if (!decision->is_running) {
        dated_name_set(mind_revise(world, npc, MEMORY_CUSTOM), behaviour->id,
                       world->now_ms + seconds_to_ms(behaviour->duration));
        cooldown_start(world, npc, MEMORY_BEHAVIOUR_COOLDOWNS, behaviour->id, behaviour->cooldown);
        world_review_timer(world, npc);
    }
    return has_changed;
}

static bool adopt_range(struct world *world, struct actor *npc, const struct decision *decision)
{
    double range = decision->action == ACTION_FIGHT && actor_has_abilities(npc) ? actor_reach(npc) : 0;
    if (range == actor_kept_range(npc)) return false;
    if (range == 0)
        mind_forget(world, npc, MEMORY_RANGE);
    else
        *(struct kept_range *)mind_revise(world, npc, MEMORY_RANGE) = (struct kept_range){range};
    return true;
}

/* `has_place` is for a decision that is about its point, rather than about where its target is. */
static void adopt(struct world *world, struct actor *npc, const struct decision *decision, bool has_place)
{
    struct actor_state *state = &npc->state;
    bool starts_fight = decision->action == ACTION_FIGHT && state->action != ACTION_FIGHT;
    bool is_news =
        decision->action != state->action || decision->target != state->target ||
        (has_place ? !vec3_equal(decision->point, actor_search_point(npc)) ||
                         (decision->action != ACTION_SEARCH && !actor_has_memory(npc, MEMORY_SEARCH))
                   : actor_has_memory(npc, MEMORY_SEARCH));

    if (decision->behaviour || actor_has_memory(npc, MEMORY_CUSTOM))
        is_news |= adopt_behaviour(world, npc, decision);
    if (decision->action == ACTION_FIGHT || actor_has_memory(npc, MEMORY_RANGE))
        is_news |= adopt_range(world, npc, decision);
    if (actor_has_memory(npc, MEMORY_ROUTINE)) routines_note_decision(world, npc, decision->action);

    if (is_news || decision->reason != state->reason || decision->weight != state->weight)
        world_note_memory(world, npc, MEMORY_STATE);
    state->reason = (uint8_t)decision->reason;
    state->weight = decision->weight;
    if (!is_news) return;

    state->action = (uint8_t)decision->action;
    state->since_ms = world->now_ms;
    if (has_place)
        *(struct search *)mind_revise(world, npc, MEMORY_SEARCH) = (struct search){decision->point};
    else
        mind_forget(world, npc, MEMORY_SEARCH);
    combat_set_target(npc, decision->target);
    if (starts_fight) attacks_wind_up(world, npc);
    if (action_is_casual(decision->action) && decision->target && world->settings.look_duration_ms > 0)
        note_look(world, npc, decision->target);

    struct event event = {
        .type = EVENT_ACTION,
        .action = state->action,
        .reason = state->reason,
        .target = decision->target ? decision->target->id : "",
        .weight = decision->weight,
        .point = decision->point,
        .behaviour = actor_behaviour(npc),
        .range = actor_kept_range(npc),
    };
    world_emit(world, npc, &event);
}

void outcome_scan(struct world *world, struct actor *npc, const struct early_decision *early)
{
    struct scan *scan = &world->scan;
    if (world->tally) world->tally->scans++;
    if (actor_has_memory(npc, MEMORY_GIVEN_UP)) steer_review_failures(world, npc);
    if (!lookahead_recall(world, npc, early)) decide(scan, world, npc);
    if (scan->has_plan) plans_note_failures(world, npc, scan);
    if (scan->idle) {
        if (!actor_is_stunned(npc)) combat_forget_unseen(world, npc);
    } else {
        remember_opponents(world, npc, scan);
        forget_greetings(world, npc);
        forget_looks(world, npc);
    }
    update_awareness(world, npc, scan);
    if (scan->has_plan) plans_carry_out(world, npc, scan);
    if (!scan->plan.is_committed) act_on(world, npc, &scan->decision);
    adopt(world, npc, &scan->decision,
          scan->decision.action == ACTION_SEARCH || scan->plan.lead.action != ACTION_NONE);
    if (scan->has_plan) plans_call_for_help(world, npc, scan);
    if (world->settings.alert_interval_ms > 0) world_review_timer(world, npc);
    attacks_consider_scanned(world, npc);
    if (actor_is_walker(npc)) agenda_steer(&world->agenda, npc);
}

bool outcome_ask_sight(struct world *world, struct actor *npc)
{
    if (scan_idle_reason(npc) != REASON_NONE) return false;
    if (actor_moment_ms(npc, MEMORY_SIGHT_WAIT) != NEVER) return true;

    const actor_list *targets = scan_sight_targets(&world->scan, world, npc);
    const struct actor *body = world->settings.is_living ? bodies_find(&world->scan, false) : NULL;
    if (targets->count == 0 && !body) return false;

    world->scratch.length = 0;
    for (uint32_t i = 0; i < targets->count && i < MAX_SIGHT_TARGETS; i++)
        wire_put_text(&world->scratch, targets->items[i]->id);
    if (body && targets->count < MAX_SIGHT_TARGETS) wire_put_text(&world->scratch, body->id);
    struct event query = {.type = EVENT_SIGHT_QUERY,
                          .targets = {world->scratch.bytes, world->scratch.length}};
    world_emit(world, npc, &query);

    mind_set_moment(world, npc, MEMORY_SIGHT_WAIT, world->now_ms + SIGHT_WAIT_MS);
    world_review_timer(world, npc);
    return true;
}
