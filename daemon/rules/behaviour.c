#include "rules/behaviour.h"

#include "rules/action.h"

#define NUMBER(member, start, low, high)                                                                     \
    MEMBER(struct behaviour, member), FIELD_NUMBER, .initial.number = (start), .min = (low), .max = (high)

static const struct field rows[BEHAVIOUR_FIELD_COUNT] = {
    [BEHAVIOUR_WEIGHT] = {NUMBER(weight, FULL_WEIGHT, 0, NUMBER_LIMIT)},
    [BEHAVIOUR_DURATION] = {NUMBER(duration, 5, 0.05, 86400)},
    [BEHAVIOUR_COOLDOWN] = {NUMBER(cooldown, 0, 0, NUMBER_LIMIT)},
    [BEHAVIOUR_WHEN] = {MEMBER(struct behaviour, when), FIELD_LIST, .item = &condition_form},
};

const struct field_table behaviour_fields = {rows, BEHAVIOUR_FIELD_COUNT};

static bool bounds_distance(const struct condition *condition)
{
    enum comparator comparison = condition->comparison;
    return condition->quantity == QUANTITY_DISTANCE &&
           (comparison == IS_LESS || comparison == IS_AT_MOST || comparison == IS_EQUAL);
}

static bool asks_for_player(const struct condition *condition)
{
    return condition->needs_other && condition->quantity == QUANTITY_FIELD &&
           condition->field == ACTOR_KIND && condition->comparison == IS_EQUAL &&
           condition->number == KIND_PLAYER;
}

void behaviour_derive(struct behaviour *behaviour)
{
    behaviour->on_self = behaviour->on_other = behaviour->on_near = 0;
    behaviour->farthest = INFINITY;
    behaviour->is_for_players = behaviour->goes_by_others = false;
    for (uint32_t i = 0; i < item_list_count(behaviour->when); i++) {
        const struct condition *condition = behaviour_condition(behaviour, i);
        *(condition->needs_other ? &behaviour->on_other : &behaviour->on_self) |= UINT32_C(1) << i;
        if (bounds_distance(condition))
            behaviour->farthest = MIN(behaviour->farthest, MAX(condition->number, 0));
        if (condition->needs_other && (!bounds_distance(condition) || condition->comparison == IS_EQUAL))
            behaviour->on_near |= UINT32_C(1) << i;
        behaviour->is_for_players |= asks_for_player(condition);
        behaviour->goes_by_others |= condition->needs_other && (condition->quantity == QUANTITY_ACTION ||
                                                                condition->quantity == QUANTITY_ACTIVITY);
    }
}

bool behaviours_yield_to(const struct option *option)
{
    return option->action == ACTION_FLEE ||
           (option->action == ACTION_FIGHT && option->verdict.reason != REASON_AGGRESSION);
}

bool behaviour_displaces(const struct behaviour *behaviour, bool is_running, const struct option *option)
{
    if (behaviour->weight == 0) return false;
    if (behaviour->weight > option->verdict.weight) return true;
    return action_is_casual(option->action) && (is_running || behaviour->weight == option->verdict.weight);
}
