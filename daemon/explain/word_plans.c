/* What a decision is, why it is not simply the best option, and what is to come of it: steps 8 to 10 of a
 * scan. */
#include "explain/wording.h"

#include "explain/forecast.h"
#include "rules/ability.h"
#include "rules/routine.h"
#include "sim/bodies.h"
#include "sim/crimes.h"
#include "sim/errands.h"

static void word_behaviour(struct buffer *out, const struct decision *decision)
{
    buffer_printf(out, "%s the behaviour %s", decision->is_running ? "go on with" : "begin",
                  decision->behaviour->id);
    if (decision->target) buffer_printf(out, " toward %s", decision->target->id);
}

static void word_action(struct buffer *out, const struct scan *scan)
{
    const struct decision *decision = &scan->decision;
    if (decision->behaviour)
        word_behaviour(out, decision);
    else if (decision->reason == REASON_NOTHING_TO_DO && actor_has_routine(scan->npc) &&
             !routine_follows_player(scan->npc))
        buffer_add_text(out, "keep to its routine");
    else if (decision->action == ACTION_RETURN && decision->reason != REASON_GOING_BACK &&
             actor_has_memory(scan->npc, MEMORY_ROUTINE))
        buffer_printf(out, "go back to its post at %s", PLACE(decision->point));
    else if (decision->reason == REASON_GOING_BACK)
        buffer_printf(out, "go back to %s", PLACE(decision->point));
    else if (decision->reason == REASON_BODY)
        buffer_printf(out, "investigate the body of %s",
                      decision->target ? decision->target->id : "one who is gone");
    else if (decision->target)
        buffer_printf(out, "%s %s", actions[decision->action].verb, decision->target->id);
    else if (actions[decision->action].has_no_target)
        buffer_add_text(out, actions[decision->action].verb);
    else
        buffer_printf(out, "%s %s", actions[decision->action].verb, PLACE(decision->point));
}

void word_deed(struct buffer *out, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    if (plan->is_committed) buffer_add_text(out, "still ");
    if (plan->given_up && plan->retreat != REASON_LEASH) {
        buffer_printf(out, "%s %s", plan->failure == FAILURE_FLED ? "stop running from" : "give up on",
                      plan->given_up->id);
        if (scan->decision.action == ACTION_NONE) return;
        buffer_add_text(out, " and ");
    }
    word_action(out, scan);
}

static void word_commitment(struct buffer *out, const struct scan *scan)
{
    const struct world *world = scan->world;
    int64_t age_ms = world->now_ms - scan->npc->state.since_ms;
    if (age_ms < world->settings.commitment_ms)
        buffer_printf(out, "it decided that %s s ago", SECONDS(age_ms));
    else
        buffer_printf(out, "it lost sight of %s only %s s ago", scan->decision.target->id,
                      SECONDS(world->now_ms - chase_of(scan->npc)->seen_ms));
    buffer_printf(out, ", and with a commitment of %.15g s the decision stands until %s s",
                  world->settings.commitment, SECONDS(forecast_commitment_ms(scan)));
}

/* Whether the chase would end at the same time if it had just gained ground. */
static bool needs_a_blow(const struct scan *scan, struct chase chase, enum action action)
{
    int64_t end_ms = patience_end_ms(scan->npc, &chase, action, &scan->world->settings);
    chase.gain_ms = MAX(end_ms, scan->world->now_ms);
    return patience_end_ms(scan->npc, &chase, action, &scan->world->settings) == end_ms;
}

static void word_impatience(struct buffer *out, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    const struct chase *chase = plan->fights_on ? chase_of(scan->npc) : &plan->chase;
    int64_t now_ms = scan->world->now_ms;
    double patience = actor_number(scan->npc, ACTOR_PATIENCE);
    bool has_fled = plan->failure == FAILURE_FLED;
    if (plan->failure == FAILURE_NO_PATH)
        buffer_printf(out, "no path reaches %s, and none has for %s s", plan->given_up->id,
                      SECONDS(now_ms - walk_of(scan->npc)->blocked_ms));
    else if (has_fled || needs_a_blow(scan, *chase, ACTION_FIGHT))
        buffer_printf(out, "it has %s for %s s, and longest_chase is %.15g with a patience of %.15g",
                      has_fled ? "been running" : "struck no blow", SECONDS(now_ms - chase->blow_ms),
                      scan->world->settings.longest_chase, patience);
    else
        buffer_printf(out, "it has struck no blow and gained no ground for %s s, and its patience is %.15g",
                      SECONDS(now_ms - chase->gain_ms), patience);
    if (plan->fights_on) buffer_printf(out, ", while %s is within its reach", scan->decision.target->id);
}

static void word_failed_search(struct buffer *out, const struct scan *scan)
{
    const struct opponent *opponent = actor_find_opponent(scan->npc, scan->plan.given_up);
    buffer_printf(out, "it has not seen %s for %s s, and forget_after is %.15g", opponent->actor->id,
                  SECONDS(scan->world->now_ms - opponent->seen_ms), scan->world->settings.forget_after);
}

static void word_retreat(struct buffer *out, const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    buffer_printf(out,
                  "it gave up a chase at %s s and is still %s from %s, and it takes no opponent "
                  "until it is there or until %s s",
                  SECONDS(npc->state.since_ms), SPAN(vec3_span(actor_position(npc), actor_home(npc))),
                  actor_has_memory(npc, MEMORY_ROUTINE) ? "its post" : "home",
                  SECONDS(forecast_retreat_ms(scan)));
}

static void word_testimony(struct buffer *out, const struct scan *scan, const struct actor *culprit)
{
    const struct untold *untold = crimes_first_to_tell(scan->world, scan->npc, culprit);
    buffer_printf(out, "saw %s commit %s at %s s", culprit->id,
                  scan->world->settings.crimes->items[(uint32_t)untold->crime].key, SECONDS(untold->ms));
}

static void word_report(struct buffer *out, const struct scan *scan)
{
    const struct actor *guard = scan->plan.guard;
    buffer_add_text(out, "it ");
    word_testimony(out, scan, scan->plan.culprit);
    buffer_printf(out, ", and %s, %s away, is %s guard who would act on that", guard->id,
                  SPAN(vec3_span(actor_position(scan->npc), actor_position(guard))),
                  scan->npc->state.target == guard ? "a" : "the nearest");
}

static void word_lead(struct buffer *out, const struct scan *scan)
{
    const struct lead *lead = &scan->plan.lead;
    const char *target = scan->decision.target ? scan->decision.target->id : "someone";
    switch (lead->reason) {
    case REASON_NOISE: buffer_add_text(out, "it heard a noise there"); break;
    case REASON_CALL_FOR_HELP: buffer_add_text(out, "it heard a call for help from there"); break;
    case REASON_BODY: buffer_add_text(out, "it came upon it"); break;
    case REASON_GLIMPSED: buffer_printf(out, "it caught a glimpse of %s sneaking", target); break;
    case REASON_KNOWN_CULPRIT: buffer_printf(out, "it learnt of a crime by %s", target); break;
    case REASON_LOST_SIGHT:
        buffer_printf(out, "it lost sight of %s, whom it means to arrest,", target);
        break;
    default: buffer_add_text(out, "it was done with looking or chasing"); break;
    }
    buffer_printf(out, " at %s s", SECONDS(lead->since_ms));
}

void word_motive(struct buffer *out, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    if (plan->is_committed)
        word_commitment(out, scan);
    else if (plan->retreat == REASON_GAVE_UP)
        word_impatience(out, scan);
    else if (plan->retreat == REASON_LOST_SIGHT)
        word_failed_search(out, scan);
    else if (plan->lead.action != ACTION_NONE)
        word_lead(out, scan);
    else if (scan->decision.behaviour)
        word_behaviour_motive(out, scan);
    else if (explain_taunt_end_ms(scan) != NEVER)
        buffer_printf(out, "%s has taunted it, until %s s%s", scan->chosen.other->id,
                      SECONDS(explain_taunt_end_ms(scan)),
                      scan->chosen.perceived ? "" : ", and is not perceived");
    else if (scan->decision.action == ACTION_REPORT)
        word_report(out, scan);
    else if (scan->decision.action == ACTION_FLEE)
        buffer_printf(out, "it fears %s, and has not yet got away from where it saw them %s s ago",
                      scan->decision.target->id, SECONDS(scan->world->now_ms - chase_of(scan->npc)->seen_ms));
    else
        word_retreat(out, scan);
}

/* Begins a sentence of an outlook that begins at `start`. Returns `out`. */
static struct buffer *sentence(struct buffer *out, size_t start)
{
    buffer_add_text(out, out->length > start ? " It " : "It ");
    return out;
}

static void word_course_of_lead(struct buffer *out, const struct scan *scan)
{
    const struct lead *lead = &scan->plan.lead;
    buffer_printf(out, "%s %s (%s away) until %s s",
                  lead->action == ACTION_LOOK_AT ? "looks toward" : "heads for", PLACE(lead->point),
                  SPAN(vec3_span(actor_position(scan->npc), lead->point)), SECONDS(lead->until_ms));
    if (lead->action != ACTION_LOOK_AT) buffer_add_text(out, " at the latest");
    if ((lead->action == ACTION_INVESTIGATE || lead->action == ACTION_SEARCH) &&
        !actor_has_player_ally(scan->npc))
        buffer_printf(out, ", and then goes back to %s", PLACE(lead->post));
    buffer_add_byte(out, '.');
}

static void word_patience(struct buffer *out, const struct scan *scan)
{
    int64_t end_ms = forecast_patience_ms(scan);
    enum action action = scan->decision.action;
    buffer_printf(out, "%s in %s s, at %s s, unless it ",
                  action == ACTION_FLEE ? "tires of running" : "gives up",
                  SECONDS(end_ms - scan->world->now_ms), SECONDS(end_ms));
    if (action == ACTION_FLEE)
        buffer_add_text(out, "is hit.");
    else
        buffer_printf(out, "%sgets within reach or strikes a blow.",
                      needs_a_blow(scan, scan->plan.chase, action) ? "" : "gains ground, ");
}

void word_aloofness(struct buffer *out, const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct actor *body = scan->plan.body;
    uint32_t knowing = bodies_count_knowing(scan->world, body);
    if (lead_would_go_to_body(npc, body, knowing))
        buffer_add_text(out, "it has something else to attend to");
    else if (lead_would_go_to_body(npc, body, 0))
        buffer_printf(out, "%u know of the death already, and it is no guard", knowing);
    else if (actor_has_player_ally(npc))
        buffer_add_text(out, "it has a player for an ally");
    else if (!leash_allows(npc, actor_position(body)))
        buffer_add_text(out, "the body is beyond its leash");
    else
        buffer_printf(out, "it is a creature with a flee rating of %s", FIGURE(flee_rating(npc)));
}

static void word_find(struct buffer *out, const struct scan *scan)
{
    buffer_printf(out, "finds the body of %s", scan->plan.body->id);
    if (scan->decision.target != scan->plan.body) {
        buffer_add_text(out, ", and stays away because ");
        word_aloofness(out, scan);
    }
    buffer_add_byte(out, '.');
}

/* For a witness whose decision is not to go and report, or that is there already. */
static void word_duty_to_report(struct buffer *out, const struct scan *scan, const struct actor *culprit)
{
    const struct actor *guard = scan->plan.guard;
    word_testimony(out, scan, culprit);
    if (errands_can_tell(scan))
        buffer_printf(out, ", and tells %s at its next scan, being within %s.", guard->id,
                      SPAN(TELLING_RANGE / scan->world->settings.scale));
    else if (!scan->plan.culprit)
        buffer_add_text(out, ", but is in no state to report that.");
    else if (!guard)
        buffer_add_text(out, ", but no guard in its space would act on that.");
    else if (!leash_allows(scan->npc, actor_position(guard)))
        buffer_printf(out, ", but the guard to tell, %s, is beyond its leash.", guard->id);
    else if (walk_has_given_up_on(scan->npc, guard))
        buffer_printf(out, ", but no path reaches the guard to tell, %s.", guard->id);
    else
        buffer_printf(out, ", and has yet to tell %s.", guard->id);
}

/* For a walker that has found no path to where its last decision sends it, and is not giving up just now. */
static void word_dead_end(struct buffer *out, const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct walk *walk = walk_of(npc);
    const struct actor *target = world_resolve(scan->world, walk->target);
    if (walk->purpose == PURPOSE_FLEE) {
        buffer_add_text(out, "is cornered: no path leads away.");
        return;
    }
    buffer_printf(out, "has found since %s s that no path reaches %s, and gets as near as it can.",
                  SECONDS(walk->blocked_ms), target ? target->id : PLACE(walk->goal));
    int64_t end_ms = target ? walk_give_up_ms(npc, target, &scan->plan.chase, scan->decision.action) : NEVER;
    if (end_ms != NEVER) buffer_printf(out, " It gives up at its first scan from %s s on.", SECONDS(end_ms));
}

static bool is_at_dead_end(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    const struct walk *walk = walk_of(npc);
    if (!walk->is_blocked || scan->plan.given_up) return false;
    bool is_idle = action_is_idle(scan->decision.action);
    return is_idle ? walk->purpose == PURPOSE_GO_BACK ||
                         (actor_follows(npc) && walk_has_no_path(npc, actor_follows(npc)))
                   : scan->decision.action == npc->state.action && scan->decision.target == npc->state.target;
}

void word_outlook(struct buffer *out, const struct scan *scan)
{
    const struct plan *plan = &scan->plan;
    const struct actor *npc = scan->npc;
    const struct actor *culprit = crimes_culprit_to_report(scan->world, npc);
    double safe_distance = actor_number(npc, ACTOR_SAFE_DISTANCE);
    double help_range = actor_number(npc, ACTOR_HELP_RANGE);
    size_t start = out->length;
    if (plan->body) word_find(sentence(out, start), scan);
    if (plan->lead.action != ACTION_NONE) word_course_of_lead(sentence(out, start), scan);
    if (scan->decision.action == ACTION_FLEE && safe_distance > 0)
        buffer_printf(sentence(out, start), "is safe at %s from one who is not coming on.",
                      SPAN(safe_distance));
    if (scan->decision.action == ACTION_FIGHT && actor_has_abilities(npc))
        word_range_to_keep(sentence(out, start), scan);
    if (explain_waits_for_place(scan)) word_wait_for_place(sentence(out, start), scan);
    if (is_at_dead_end(scan))
        word_dead_end(sentence(out, start), scan);
    else if (forecast_patience_ms(scan) != NEVER)
        word_patience(sentence(out, start), scan);
    if (plan->has_chase && plan->chase.has_called && help_range > 0)
        buffer_printf(sentence(out, start), "makes no further call for help (range %s) in this chase.",
                      LENGTH(help_range));
    if (culprit && (scan->decision.action != ACTION_REPORT || errands_can_tell(scan)))
        word_duty_to_report(sentence(out, start), scan, culprit);
}
