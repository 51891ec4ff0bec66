#include "explain/word_roles.h"

#include "sim/behaviours.h"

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

static void write_straying(struct buffer *out, const struct scan *scan)
{
    double span = vec3_span(actor_position(scan->npc), actor_home(scan->npc));
    double slack = leash_slack(scan->npc, &scan->world->settings, scan->world->now_ms);
    buffer_printf(out, "it is %s from there, and its leash allows %s just now", SPAN_BESIDE(span, slack),
                  LENGTH_BESIDE(slack, span));
}

static void write_cause(struct buffer *out, const struct explanation *explanation)
{
    const struct world *world = explanation->scan->world;
    uint32_t candidates = explanation->candidates->count;
    if (has_motive(explanation->scan))
        word_motive(out, explanation->scan);
    else if (explanation->decision.target)
        write_cause_of_choice(out, explanation);
    else if (explanation->scan->idle)
        write_idleness(out, explanation->scan);
    else if (explanation->decision.action == ACTION_RETURN)
        write_straying(out, explanation->scan);
    else if (candidates == 0)
        buffer_printf(out, "nobody is in play within its scan range of %s",
                      SPAN(world->settings.scan_range / world->settings.scale));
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

/* Of its abilities for friends, the one that it would use on the target, or else the first. Returns false if
 * it has none, or the target is no friend. */
static bool write_care(struct buffer *out, const struct explanation *explanation)
{
    const struct actor *npc = explanation->scan->npc;
    if (!actor_has_abilities(npc) || !actors_are_friends(npc, explanation->target)) return false;
    struct arsenal arsenal = arsenal_of(explanation);
    struct readiness told = {0};
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        if (ability->on != ON_ALLY) continue;
        struct readiness readiness = readiness_of(&arsenal, ability);
        if (!told.ability || readiness_is_chosen(&readiness)) told = readiness;
    }
    if (!told.ability) return false;
    if (readiness_is_chosen(&told))
        buffer_printf(out, "The ability %s fits: ", told.ability->id);
    else
        buffer_printf(out, "%s would not use %s on %s because ", npc->id, told.ability->id, told.other->id);
    word_readiness_reason(out, &told);
    return true;
}

/* Of its behaviours that need a target, the one that is nearest to being chosen toward this one. Returns
 * false if it has none, or takes one. */
static bool write_missed_behaviour(struct buffer *out, const struct explanation *explanation)
{
    const struct scan *scan = explanation->scan;
    const struct decision *decision = &explanation->decision;
    struct actor *target = explanation->target;
    struct prospect told = {0};
    if (decision->target == target && decision->action != ACTION_LOOK_AT && decision->action != ACTION_GREET)
        return false;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *behaviour = behaviour_named(scan->world, name);
        if (!behaviour_needs_target(behaviour)) continue;
        struct prospect prospect = prospect_toward(explanation, behaviour, target);
        if (!told.behaviour || prospect.reason > told.reason ||
            (prospect.reason == told.reason && prospect.unmet_count < told.unmet_count))
            told = prospect;
    }
    if (!told.behaviour) return false;
    if (decision->target == target)
        buffer_printf(out, "%s would %s %s but not begin the behaviour %s, because ", scan->npc->id,
                      actions[decision->action].verb, target->id, told.behaviour->id);
    else
        buffer_printf(out, "%s would not begin the behaviour %s toward %s because ", scan->npc->id,
                      told.behaviour->id, target->id);
    word_prospect_reason(out, &told);
    return true;
}

/* Someone who asks about a pair with no quarrel most likely means what the game has given the NPC to do.
 * Returns false if that is not so. */
static bool write_role(struct buffer *out, const struct explanation *explanation)
{
    const struct scan *scan = explanation->scan;
    if (!explanation->target || explanation->exclusion != EXCLUSION_NONE ||
        explain_common_fate(scan) != FATE_CHOSEN)
        return false;
    struct appraisal appraisal = explain_candidate(explanation, explanation->target);
    enum action expected = expected_action(&appraisal);
    enum reason reason = appraisal.weights[expected].verdict.reason;
    if (expected != ACTION_GREET && appraisal.weights[expected].verdict.weight > 0) return false;
    if (write_care(out, explanation)) return true;
    bool is_peaceful = expected == ACTION_GREET || reason == REASON_NOT_A_TARGET || reason == REASON_ALLY;
    return is_peaceful && appraisal.perceived && write_missed_behaviour(out, explanation);
}

void word_summary(struct buffer *out, const struct explanation *explanation)
{
    if (write_role(out, explanation)) {
        buffer_add_byte(out, '.');
        return;
    }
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
