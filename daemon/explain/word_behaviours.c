/* Why a behaviour is or is not chosen. */
#include "explain/word_roles.h"

#include "explain/remedy_conditions.h"
#include "sim/behaviour_choice.h"

/* The subject's value or the condition's constant. `rival` is the other of the two. */
static struct phrase word_number(const struct condition *condition, double number, double rival)
{
    struct phrase figure = number == condition->number ? phrase_printf("%.15g", number)
                                                       : word_figure_beside(number, condition->number);
    if (condition->quantity == QUANTITY_DISTANCE) return word_length(figure, number, rival);
    return condition->is_stat ? word_stat(figure, condition->field, number, rival) : figure;
}

static void word_value(struct buffer *out, const struct condition *condition, double number, double rival,
                       const char *text)
{
    const struct field *type = condition_type(condition);
    if (condition->is_text)
        buffer_printf(out, "\"%s\"", text);
    else if (type->type == FIELD_FLAG)
        buffer_add_text(out, number != 0 ? "true" : "false");
    else if (type->type == FIELD_CHOICE)
        buffer_add_text(out, field_choice(type, (unsigned)number));
    else
        buffer_add_text(out, word_number(condition, number, rival).text);
}

static void word_condition(struct buffer *out, const struct prospect *prospect)
{
    static const char *const demands[] = {
        [IS_EQUAL] = "be",           [IS_UNEQUAL] = "not be",  [IS_LESS] = "be under",
        [IS_AT_MOST] = "be at most", [IS_GREATER] = "be over", [IS_AT_LEAST] = "be at least"};
    const struct condition *condition = prospect->unmet;
    const struct encounter *encounter = &prospect->encounter;
    const struct actor *actor = condition_actor(condition, encounter);
    if (condition->quantity == QUANTITY_DISTANCE)
        buffer_printf(out, "the distance to %s is ", actor->id);
    else if (condition->quantity == QUANTITY_HOUR)
        buffer_add_text(out, "the hour is ");
    else
        buffer_printf(out, "%s's %s is ", actor->id, condition_part(condition));

    double number = condition->is_text ? 0 : condition_number(condition, encounter);
    word_value(out, condition, number, condition->number,
               condition->is_text ? condition_text(condition, encounter) : NULL);
    if (condition->quantity == QUANTITY_FIELD) word_effect_on(out, actor, condition->field);
    buffer_printf(out, ", and must %s ", demands[condition->comparison]);
    word_value(out, condition, condition->number, number, condition->text);
    if (prospect->unmet_count > 1)
        buffer_printf(out, " (%u more %s)", prospect->unmet_count - 1,
                      prospect->unmet_count == 2 ? "condition fails" : "conditions fail");
}

static void word_fight(struct buffer *out, const struct scan *scan)
{
    const struct option *selected = explain_selected(scan);
    struct actor *const *attackers = actor_items(scan->npc, MEMORY_ATTACKERS);
    if (scan->opponents.count > 0) {
        buffer_printf(out, "it is in a fight with %s", scan->opponents.items[0].opponent->actor->id);
    } else if (attackers) {
        const struct actor *first = attackers[0];
        MEMORY_EACH (struct actor *, attacker, scan->npc, MEMORY_ATTACKERS)
            if (strcmp((*attacker)->id, first->id) < 0) first = *attacker;
        buffer_printf(out, "it is in a fight, as %s has it for an opponent", first->id);
    } else {
        buffer_printf(out, "it would %s %s, which comes before any behaviour", actions[selected->action].verb,
                      selected->other->id);
    }
}

void word_behaviour_over(struct buffer *out, const struct scan *scan, double weight, const char *tie)
{
    const struct behaviour *winner = scan->behaviour;
    buffer_printf(out, "the behaviour %s ", winner->id);
    if (winner->weight > weight)
        buffer_printf(out, "weighs more, %.15g to %.15g", winner->weight, weight);
    else if (scan->is_running)
        buffer_add_text(out, "is running");
    else
        buffer_printf(out, "weighs the same and %s", tie);
}

static void word_rival(struct buffer *out, const struct prospect *prospect)
{
    const struct scan *scan = prospect->explanation->scan;
    const struct behaviour *behaviour = prospect->behaviour;
    const struct option *selected = explain_selected(scan);
    if (behaviour_displaces(behaviour, behaviour_is_running(scan, behaviour), selected)) {
        word_behaviour_over(out, scan, behaviour->weight, "is earlier in its list");
        return;
    }
    buffer_printf(out, "%s on %s ", actions[selected->action].name, selected->other->id);
    if (selected->verdict.weight > behaviour->weight)
        buffer_printf(out, "weighs more, %.15g to %.15g", selected->verdict.weight, behaviour->weight);
    else
        buffer_add_text(out, "weighs the same and is more urgent");
}

static void word_other_target(struct buffer *out, const struct prospect *prospect)
{
    const struct scan *scan = prospect->explanation->scan;
    const struct actor *chosen = scan->chosen.other;
    if (behaviour_is_running(scan, prospect->behaviour))
        buffer_printf(out, "it is running toward %s", scan->npc->state.target->id);
    else
        buffer_printf(out, "%s suits it too, and %s", chosen->id,
                      actor_is_player(chosen) != actor_is_player(prospect->other) ? "is a player"
                      : scan->chosen.span < prospect->encounter.span              ? "is nearer"
                                                                                  : "comes first by id");
}

static void word_choice(struct buffer *out, const struct prospect *prospect)
{
    buffer_add_text(out, prospect->reason == PROSPECT_RUNNING ? "it goes on"
                         : prospect->behaviour->when          ? "its conditions hold"
                                                              : "it has no conditions");
    if (prospect->other) buffer_printf(out, " toward %s", prospect->other->id);
    buffer_printf(out, "%s until %s s", prospect->reason == PROSPECT_RUNNING ? "" : ", and it would last",
                  SECONDS(prospect->until_ms));
}

void word_prospect_reason(struct buffer *out, const struct prospect *prospect)
{
    const struct explanation *explanation = prospect->explanation;
    const struct scan *scan = explanation->scan;
    switch (prospect->reason) {
    case PROSPECT_NO_WEIGHT: buffer_add_text(out, "with a weight of 0 it is never chosen"); break;
    case PROSPECT_OUT_OF_ACTION: word_common_loss(out, scan, FATE_OUT_OF_ACTION); break;
    case PROSPECT_STRAYED: word_common_loss(out, scan, FATE_STRAYED); break;
    case PROSPECT_RETREATING:
    case PROSPECT_ERRAND:
    case PROSPECT_COMMITMENT: word_common_loss(out, scan, FATE_ERRAND); break;
    case PROSPECT_IN_FIGHT: word_fight(out, scan); break;
    case PROSPECT_OTHER_TARGET: word_other_target(out, prospect); break;
    case PROSPECT_COOLDOWN: word_cooldown(out, prospect->until_ms, scan->world->now_ms); break;
    case PROSPECT_CONDITION: word_condition(out, prospect); break;
    case PROSPECT_OUTWEIGHED: word_rival(out, prospect); break;
    case PROSPECT_NOBODY:
        if (explanation->target)
            word_exclusion(out, explanation);
        else
            buffer_add_text(out, "it needs a target, and nobody is in play within its scan range");
        break;
    default: word_choice(out, prospect);
    }
}

struct remedy word_prospect(struct buffer *out, const struct prospect *prospect, struct arena *arena)
{
    struct remedy remedy = {0};
    if (prospect->reason == PROSPECT_NOT_PERCEIVED) {
        struct appraisal appraisal = explain_candidate(prospect->explanation, prospect->other);
        remedy = remedy_for_perception(&appraisal, arena);
        buffer_printf(out, "%s does not perceive %s: ", prospect->encounter.npc->id, prospect->other->id);
        word_perception(out, &appraisal);
        word_remedy(out, &remedy, &appraisal, ACTION_NONE);
        return remedy;
    }
    word_prospect_reason(out, prospect);
    if (prospect->reason == PROSPECT_CONDITION) remedy = remedy_for_conditions(prospect, arena);
    if (!remedy.exists) return remedy;
    buffer_add_text(out, "; would begin");
    word_means(out, &remedy, prospect->encounter.npc, prospect->other);
    return remedy;
}

void word_behaviour_motive(struct buffer *out, const struct scan *scan)
{
    const struct option *displaced = &scan->displaced;
    if (scan->is_running) {
        buffer_printf(out, "that lasts until %s s", SECONDS(explain_behaviour_end_ms(scan)));
        return;
    }
    buffer_printf(out, "%sit weighs %.15g", scan->behaviour->when ? "its conditions hold and " : "",
                  scan->behaviour->weight);
    if (displaced->other)
        buffer_printf(out, ", against %s for %s on %s", FIGURE(displaced->verdict.weight),
                      actions[displaced->action].name, displaced->other->id);
}
