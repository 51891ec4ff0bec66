/* The conditions of a behaviour, read from their words each time. */
#include "tests/unit/reference/model.h"

#include "rules/action.h"

static const struct pair *find_var(const struct pairs *vars, const char *key)
{
    for (uint32_t i = 0; vars && i < vars->count; i++)
        if (strcmp(vars->items[i].key, key) == 0) return &vars->items[i];
    return NULL;
}

static double var_of(const struct model *model, const struct figure *actor, const char *key)
{
    const struct pattern *pattern = model_template(model, actor->is.base);
    const struct pair *var = find_var(actor->is.vars, key);
    if (!var && pattern) var = find_var(pattern->is.vars, key);
    return var ? var->number : 0;
}

static bool compare_number(const struct condition *condition, double value)
{
    switch (condition->comparison) {
    case IS_EQUAL: return value == condition->number;
    case IS_UNEQUAL: return value != condition->number;
    case IS_LESS: return value < condition->number;
    case IS_AT_MOST: return value <= condition->number;
    case IS_GREATER: return value > condition->number;
    default: return value >= condition->number;
    }
}

static bool compare_text(const struct condition *condition, const char *value)
{
    return (strcmp(value, condition->text) == 0) == (condition->comparison == IS_EQUAL);
}

static bool holds_of_field(const struct condition *condition, const struct figure *actor, unsigned index)
{
    const struct field *field = actor_field(index);
    union value value = sheet_get(&actor->is, index);
    if (index == ACTOR_ASLEEP) value.flag = term_asleep(actor);
    switch (field->type) {
    case FIELD_FLAG: return (value.flag == condition->flag) == (condition->comparison == IS_EQUAL);
    case FIELD_CHOICE: return compare_text(condition, field_choice(field, value.choice));
    case FIELD_NAME: return compare_text(condition, value.name);
    default: return compare_number(condition, value.number);
    }
}

static bool holds(const struct model *model, const struct condition *condition, const struct figure *npc,
                  const struct figure *other)
{
    const char *subject = condition->subject;
    if (strcmp(subject, "hour") == 0) return compare_number(condition, (double)day_now(model) / 3600000);
    if (strcmp(subject, "distance") == 0)
        return compare_number(condition, term_span(npc->is.position, other->is.position));

    const struct figure *actor = text_starts_with(subject, "self.") ? npc : other;
    const char *part = subject + strcspn(subject, ".") + 1;
    if (text_starts_with(part, "vars.")) return compare_number(condition, var_of(model, actor, part + 5));
    if (strcmp(part, "id") == 0) return compare_text(condition, actor->id);
    if (strcmp(part, "action") == 0) return compare_text(condition, actions[actor->action].name);
    if (strcmp(part, "activity") == 0)
        return compare_text(
            condition, actor->rota.has_arrived && !actor->rota.is_interrupted ? rota_activity(actor) : "");
    if (strcmp(part, "health_ratio") == 0) return compare_number(condition, term_health(actor));
    if (strcmp(part, "fatigue_ratio") == 0)
        return compare_number(condition, term_ratio(actor->is.fatigue, actor->is.max_fatigue));
    return holds_of_field(condition, actor, sheet_index(part));
}

bool conditions_hold(const struct model *model, const struct item_list *when, const struct figure *npc,
                     const struct figure *other)
{
    ITEMS_EACH (struct condition, condition, when)
        if (!holds(model, condition, npc, other)) return false;
    return true;
}

bool conditions_need_target(const struct item_list *when)
{
    ITEMS_EACH (struct condition, condition, when)
        if (strcmp(condition->subject, "distance") == 0 || text_starts_with(condition->subject, "other."))
            return true;
    return false;
}
