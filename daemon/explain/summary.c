#include "explain/wording.h"

static void write_cause_of_fear(struct buffer *out, const struct encounter *encounter)
{
    double threshold = fear_threshold(encounter->npc, encounter->settings);
    if (fear_rating(encounter) >= threshold)
        buffer_printf(out, "its fear is %s, and %g is enough", FIGURE(fear_rating(encounter)), threshold);
    else
        word_relation(out, encounter->npc, encounter->other, encounter->settings);
}

static void write_cause_of_choice(struct buffer *out, const struct explanation *explanation)
{
    const struct decision *decision = &explanation->decision;
    struct appraisal appraisal = explain_candidate(explanation, decision->target);
    if (decision->action == ACTION_FLEE && decision->reason == REASON_AFRAID)
        write_cause_of_fear(out, &appraisal.encounter);
    else if (decision->action == ACTION_SEARCH)
        word_perception(out, &appraisal);
    else
        word_weight(out, &appraisal, decision->action);
}

/* Whether the decision comes of something other than the options, the leash and being out of action. */
static bool has_motive(const struct scan *scan)
{
    return explain_is_errand(scan) || scan->plan.is_committed || scan->plan.retreat == REASON_GAVE_UP ||
           scan->plan.retreat == REASON_LOST_SIGHT || explain_common_fate(scan) == FATE_RETREATING ||
           scan->decision.behaviour || explain_taunt_end_ms(scan) != NEVER;
}

static void write_idleness(struct buffer *out, const struct scan *scan)
{
    buffer_add_text(out, "it is ");
    word_idleness(out, scan);
}

static void write_cause(struct buffer *out, const struct explanation *explanation)
{
    const struct world *world = explanation->scan->world;
    const struct actor *npc = explanation->scan->npc;
    uint32_t candidates = explanation->candidates->count;
    if (has_motive(explanation->scan))
        word_motive(out, explanation->scan);
    else if (explanation->decision.target)
        write_cause_of_choice(out, explanation);
    else if (explanation->scan->idle)
        write_idleness(out, explanation->scan);
    else if (explanation->decision.action == ACTION_RETURN)
        buffer_printf(out, "it is %s units from there, and its leash allows %s just now",
                      FIGURE(vec3_span(actor_position(npc), actor_home(npc))),
                      FIGURE(leash_slack(npc, &world->settings, world->now_ms)));
    else if (candidates == 0)
        buffer_printf(out, "nobody is in play within its scan range of %s units",
                      FIGURE(world->settings.scan_range / world->settings.scale));
    else
        buffer_printf(out, "none of the %u actors in range is both perceived and of interest", candidates);
}

/* Whether the reason takes away a weight that the NPC would otherwise have. */
static bool is_held_back(enum reason reason)
{
    return reason == REASON_GIVEN_UP || reason == REASON_FAR_ENOUGH || reason == REASON_GLIMPSED ||
           reason == REASON_OUTSIDE_TERRITORY;
}

/* What someone who asks about this pair most likely expected, beside a look. */
static enum action expected_action(const struct appraisal *appraisal)
{
    const struct actor *npc = appraisal->encounter.npc;
    enum action expected = actor_flag(npc, ACTOR_GUARD) ? ACTION_UPHOLD_LAW : ACTION_GREET;
    if (npc->kind == KIND_CREATURE || !actor_is_player(appraisal->other)) expected = ACTION_FIGHT;
    if (appraisal->weights[ACTION_FLEE].verdict.reason != REASON_NOT_FEARED)
        expected = ACTION_FLEE;
    else if (expected == ACTION_GREET && is_held_back(appraisal->weights[ACTION_FIGHT].verdict.reason))
        expected = ACTION_FIGHT;
    for (enum action action = ACTION_COUNT - 1; action > ACTION_LOOK_AT; action--)
        if (appraisal->weights[action].verdict.weight > appraisal->weights[expected].verdict.weight)
            expected = action;
    return expected;
}

static void write_neglect(struct buffer *out, const struct explanation *explanation, struct actor *target)
{
    const char *npc = explanation->scan->npc->id;
    if (explanation->exclusion != EXCLUSION_NONE) {
        buffer_printf(out, "%s would ignore %s because ", npc, target->id);
        word_exclusion(out, explanation);
        return;
    }
    struct appraisal appraisal = explain_candidate(explanation, target);
    enum action action = expected_action(&appraisal);
    if (!appraisal.perceived) {
        buffer_printf(out, "%s does not perceive %s because ", npc, target->id);
        word_perception(out, &appraisal);
        return;
    }
    buffer_printf(out, "%s would not %s %s because ", npc, actions[action].verb, target->id);
    word_loss(out, &appraisal, action);
}

static void write_mere_look(struct buffer *out, const struct explanation *explanation, struct actor *target)
{
    struct appraisal appraisal = explain_candidate(explanation, target);
    enum action action = expected_action(&appraisal);
    buffer_printf(out, "%s would look at %s but not %s, because ", explanation->scan->npc->id, target->id,
                  actions[action].verb);
    word_loss(out, &appraisal, action);
}

void word_summary(struct buffer *out, const struct explanation *explanation)
{
    const struct scan *scan = explanation->scan;
    const struct decision *decision = &explanation->decision;
    struct actor *target = explanation->target;
    if (!target && !decision->target && !has_motive(scan) && explanation->candidates->count == 1)
        target = explanation->candidates->items[0];
    bool is_concerned = target == decision->target || target == scan->plan.given_up ||
                        (target == scan->plan.culprit && decision->action == ACTION_REPORT);
    if (target && target == scan->plan.body && !is_concerned) {
        buffer_printf(out, "%s would find the body of %s, but stay away because ", scan->npc->id, target->id);
        word_aloofness(out, scan);
    } else if (target && !is_concerned && explain_common_fate(scan) == FATE_CHOSEN) {
        write_neglect(out, explanation, target);
    } else if (target && target == decision->target && decision->action == ACTION_LOOK_AT &&
               actor_is_player(target)) {
        write_mere_look(out, explanation, target);
    } else {
        buffer_printf(out, "%s would ", scan->npc->id);
        word_deed(out, scan);
        buffer_add_text(out, " because ");
        write_cause(out, explanation);
    }
    buffer_add_byte(out, '.');
}
