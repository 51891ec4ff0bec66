#include "sim/errands.h"

#include "sim/bodies.h"
#include "sim/crimes.h"
#include "sim/nearest.h"
#include "sim/walk_trail.h"

static bool would_enforce(const struct actor *guard, const void *culprit)
{
    return crime_would_enforce(guard, culprit);
}

static bool could_be_reached(const struct actor *guard, const void *context)
{
    const struct scan *scan = context;
    return crime_would_enforce(guard, scan->plan.culprit) && !walk_has_given_up_on(scan->npc, guard);
}

bool errands_can_tell(const struct scan *scan)
{
    const struct actor *guard = scan->plan.guard;
    return guard && distance_between(actor_position(scan->npc), actor_position(guard),
                                     &scan->world->settings) <= TELLING_RANGE;
}

void errands_find_guard(struct scan *scan)
{
    const struct actor *npc = scan->npc;
    struct plan *plan = &scan->plan;
    if (!actor_has_memory(npc, MEMORY_TO_REPORT) || !crime_would_report(npc)) return;
    plan->culprit = crimes_culprit_to_report(scan->world, npc);
    if (!plan->culprit) return;
    plan->guard = nearest_one(npc, INFINITY, TAG_ENFORCER, would_enforce, plan->culprit);
    if (plan->guard && !errands_can_tell(scan) && walk_has_given_up_on(npc, plan->guard)) {
        struct actor *other = nearest_one(npc, INFINITY, TAG_ENFORCER, could_be_reached, scan);
        if (other) plan->guard = other;
    }

    struct actor *target = npc->state.target;
    if (!errands_can_tell(scan) && npc->state.action == ACTION_REPORT && scan_has_at_hand(scan, target) &&
        could_be_reached(target, scan))
        plan->guard = target;
}

static bool is_still_wanted(const struct scan *scan, const struct actor *culprit)
{
    if (!scan_has_at_hand(scan, culprit)) return false;
    struct encounter encounter = scan_encounter(scan, culprit);
    bool is_known =
        actor_memory_of(culprit, MEMORY_WANTED_BY, scan->npc) && crime_would_enforce(scan->npc, culprit);
    return (is_known || law_has_grounds(&encounter)) && !patience_leaves_alone(&encounter);
}

struct lead errands_standing_lead(const struct scan *scan)
{
    const struct world *world = scan->world;
    if (!actor_has_memory(scan->npc, MEMORY_LEAD)) return (struct lead){0};
    const struct lead *lead = lead_of(scan->npc);
    bool is_moot = lead->action == ACTION_SEARCH && !trail_target(world, scan->npc) &&
                   !is_still_wanted(scan, world_resolve(world, lead->target));
    struct lead next = lead_go_on(scan->npc, is_moot, &world->settings, world->now_ms);
    bool has_ended =
        next.action != lead->action && (lead->action == ACTION_INVESTIGATE || lead->action == ACTION_SEARCH);
    /* The lead may have found it on the way to its post, and that is no place to go back to. */
    if (has_ended && actor_has_memory(scan->npc, MEMORY_ROUTINE))
        return lead_back(scan->npc, actor_home(scan->npc), &world->settings, world->now_ms);
    return next;
}

static bool gives_way(const struct scan *scan, enum reason reason)
{
    return lead_gives_way(&scan->plan.lead, ACTION_INVESTIGATE, reason, &scan->world->settings,
                          scan->world->now_ms);
}

static void take_lead(struct scan *scan, enum action action, enum reason reason, const struct actor *target,
                      struct vec3 point)
{
    scan->plan.lead = lead_begin(scan->npc, &scan->plan.lead, action, reason, target, point,
                                 &scan->world->settings, scan->world->now_ms);
}

/* The target of a chase with that action, if the NPC does not perceive it. */
static struct actor *lost_target(const struct scan *scan, enum action action)
{
    const struct actor *npc = scan->npc;
    if (npc->state.action != action || !actor_has_memory(npc, MEMORY_CHASE)) return NULL;
    if (!scan_has_at_hand(scan, npc->state.target)) return NULL;
    struct encounter encounter = scan_encounter(scan, npc->state.target);
    return scan_perceives(scan->world, &encounter) ? NULL : npc->state.target;
}

static bool runs_on(struct scan *scan)
{
    struct actor *feared = lost_target(scan, ACTION_FLEE);
    if (!feared) return false;
    const struct chase *chase = chase_of(scan->npc);
    struct encounter encounter = scan_encounter(scan, feared);
    if (flee_weight(&encounter).weight == 0 || fear_has_escaped(&encounter, false, chase->seen_ms) ||
        encounter.now_ms - chase->seen_ms >= encounter.settings->forget_after_ms)
        return false;
    scan->decision =
        (struct decision){ACTION_FLEE, REASON_FEARED, feared, FEAR_WEIGHT, .point = chase->seen_at};
    return true;
}

static void hunt_culprit(struct scan *scan)
{
    const struct actor *culprit = lost_target(scan, ACTION_UPHOLD_LAW);
    if (culprit && scan->world->settings.is_living && is_still_wanted(scan, culprit))
        take_lead(scan, ACTION_SEARCH, REASON_LOST_SIGHT, culprit, chase_of(scan->npc)->seen_at);
}

static bool is_glimpsed(const struct actor *player, const void *context)
{
    struct encounter encounter = scan_encounter(context, player);
    return leash_allows(encounter.npc, actor_position(player)) &&
           (fight_weight(&encounter).reason == REASON_GLIMPSED ||
            law_weight(&encounter).reason == REASON_GLIMPSED);
}

static void follow_glimpse(struct scan *scan)
{
    if (scan->players.count == 0 || !gives_way(scan, REASON_GLIMPSED)) return;
    struct nearest nearest;
    nearest_init(&nearest, 1, is_glimpsed, scan);
    LIST_EACH (sighting, scan->players)
        if (actor_flag(sighting->player, ACTOR_SNEAKING))
            nearest_offer(&nearest, sighting->player, sighting->span);
    if (nearest.count > 0)
        take_lead(scan, ACTION_INVESTIGATE, REASON_GLIMPSED, nearest.actors[0],
                  actor_position(nearest.actors[0]));
}

static void find_body(struct scan *scan)
{
    if (!point_tree_may_have(&scan->npc->space->index, TAG_BODY)) return;
    bool is_free = gives_way(scan, REASON_BODY);
    if (!is_free && scan->plan.lead.reason != REASON_BODY) return;
    struct actor *body = scan->plan.body = bodies_find(scan, true);
    if (body && is_free && lead_would_go_to_body(scan->npc, body, bodies_count_knowing(scan->world, body)))
        take_lead(scan, ACTION_INVESTIGATE, REASON_BODY, body, actor_position(body));
}

void errands_follow_lead(struct scan *scan)
{
    const struct lead *lead = &scan->plan.lead;
    if (lead->action == ACTION_NONE) return;
    bool is_return = lead->action == ACTION_RETURN;
    scan->decision = (struct decision){lead->action, lead->reason,
                                       is_return ? NULL : world_resolve(scan->world, lead->target),
                                       is_return ? 0 : FULL_WEIGHT, .point = lead->point};
}

void errands_choose(struct scan *scan)
{
    const struct settings *settings = &scan->world->settings;
    struct plan *plan = &scan->plan;
    if (runs_on(scan)) {
        plan->lead = (struct lead){0};
    } else if (plan->guard && leash_allows(scan->npc, actor_position(plan->guard)) &&
               !walk_has_given_up_on(scan->npc, plan->guard)) {
        plan->lead = (struct lead){0};
        scan->decision = (struct decision){ACTION_REPORT, REASON_WITNESS, plan->guard, FULL_WEIGHT,
                                           .point = actor_head(plan->guard, settings)};
    } else {
        hunt_culprit(scan);
        if (settings->glimpse_range > 0) follow_glimpse(scan);
        if (settings->is_living) find_body(scan);
        errands_follow_lead(scan);
    }
}
