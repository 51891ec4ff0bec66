#include "rules/condition.h"

#include "rules/action.h"
#include "rules/day.h"
#include "rules/routine.h"
#include "rules/vars.h"

#include <strings.h>

#define LARGEST_CONSTANT 1e15

static const char *const comparisons[] = {"==", "!=", "<", "<=", ">", ">="};

/* In the order of `enum quantity`, from QUANTITY_ID. */
const char *const condition_words[] = {"id", "health_ratio", "fatigue_ratio", "action", "activity", NULL};

static const struct field keys[CONDITION_KEY_COUNT] = {
    [CONDITION_SUBJECT] = {"a condition's subject", offsetof(struct condition, subject), .type = FIELD_NAME},
    [CONDITION_COMPARISON] = {"a comparison", offsetof(struct condition, comparison), CHOICES(comparisons)},
    [CONDITION_NUMBER] = {"the constant", offsetof(struct condition, number), FIELD_NUMBER,
                          .min = -LARGEST_CONSTANT, .max = LARGEST_CONSTANT},
    [CONDITION_FLAG] = {"the constant", offsetof(struct condition, flag), .type = FIELD_FLAG},
    [CONDITION_TEXT] = {"the constant", offsetof(struct condition, text), FIELD_NAME, .initial.name = ""},
};

const char *condition_part(const struct condition *condition)
{
    const char *dot = strchr(condition->subject, '.');
    return dot ? dot + 1 : "";
}

const struct field *condition_type(const struct condition *condition)
{
    static const struct field action = {"action", CHOICES(actions)};
    switch (condition->quantity) {
    case QUANTITY_FIELD: return actor_field(condition->field);
    case QUANTITY_ACTION: return &action;
    case QUANTITY_ID:
    case QUANTITY_ACTIVITY: return &keys[CONDITION_TEXT];
    default: return &keys[CONDITION_NUMBER];
    }
}

/* What follows the prefix, in any letter case; or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool parse_part_of_actor(struct condition *condition, const char *part, struct error *error)
{
    const char *key = after(part, "vars.");
    int word = text_find_loosely(condition_words, part);
    int field = field_find(&actor_fields, part);
    if (key && *key) {
        condition->quantity = QUANTITY_VAR;
        condition->key_at = (uint8_t)(key - condition->subject);
    } else if (word >= 0) {
        condition->quantity = (uint8_t)(QUANTITY_ID + word);
    } else if (field >= 0) {
        condition->quantity = QUANTITY_FIELD;
        condition->field = (uint8_t)field;
    } else if (text_equal_loosely(part, "distance") || text_equal_loosely(part, "hour")) {
        return fail(error, ERROR_INVALID_VALUE, "write %s by itself, with no \"self.\" or \"other.\"", part);
    } else {
        return fail(error, ERROR_UNKNOWN_FIELD, "an actor has no field \"%.60s\"", part);
    }
    return true;
}

static bool parse_subject(struct condition *condition, struct error *error)
{
    const char *subject = condition->subject;
    const char *of_self = after(subject, "self.");
    const char *of_other = after(subject, "other.");
    condition->needs_other = of_other || text_equal_loosely(subject, "distance");
    if (of_self || of_other) return parse_part_of_actor(condition, of_self ? of_self : of_other, error);

    condition->quantity = condition->needs_other ? QUANTITY_DISTANCE : QUANTITY_HOUR;
    return condition->needs_other || text_equal_loosely(subject, "hour") ||
           fail(error, ERROR_INVALID_VALUE,
                "a condition's subject must be distance or hour, or start with \"self.\" or \"other.\", "
                "unlike \"%.60s\"",
                subject);
}

/* The key that its constant has, or -1. */
static int find_constant_key(void *item, struct error *error)
{
    struct condition *condition = item;
    if (!parse_subject(condition, error)) {
        error_prefix_index(error, 0);
        return -1;
    }
    enum field_type type = condition_type(condition)->type;
    if (type == FIELD_NUMBER) return CONDITION_NUMBER;
    if (type != FIELD_FLAG && type != FIELD_CHOICE && type != FIELD_NAME) {
        error_set(error, ERROR_INVALID_VALUE, "%s is no number, flag or name, and can't be compared%s",
                  condition->subject,
                  condition->field == ACTOR_VARS ? "; name one, as in self.vars.gold" : "");
        error_prefix_index(error, 0);
        return -1;
    }
    if (condition->comparison <= IS_UNEQUAL) return type == FIELD_FLAG ? CONDITION_FLAG : CONDITION_TEXT;
    error_set(error, ERROR_INVALID_VALUE, "%s is no number, and takes only == and !=", condition->subject);
    error_prefix_index(error, 1);
    return -1;
}

static bool settle(void *item, struct error *error)
{
    struct condition *condition = item;
    int key = find_constant_key(item, error);
    if (key < 0) return false;
    if (condition->given >> CONDITION_NUMBER != ITEM_KEY(key) >> CONDITION_NUMBER)
        return fail(error, ERROR_INVALID_VALUE, "the constant does not suit %s", condition->subject);

    const struct field *type = condition_type(condition);
    condition->is_text = type->type == FIELD_NAME;
    condition->is_stat = condition->quantity == QUANTITY_FIELD && type->type == FIELD_NUMBER;
    if (type->type == FIELD_FLAG) condition->number = condition->flag;
    if (type->type != FIELD_CHOICE) return true;
    condition->number = field_find_choice(type, condition->text);
    return condition->number >= 0 ||
           fail(error, ERROR_INVALID_VALUE, "%s can be %s, but not \"%.60s\"", condition->subject,
                field_list_choices(type).text, condition->text) ||
           fail_at(error, 2);
}

const struct item_form condition_form = {"a condition",
                                         sizeof(struct condition),
                                         {keys, CONDITION_KEY_COUNT},
                                         ITEM_KEY(CONDITION_SUBJECT) | ITEM_KEY(CONDITION_COMPARISON),
                                         MAX_CONDITIONS,
                                         SPELT_AS_TRIPLE,
                                         settle,
                                         .third_field = find_constant_key};

static bool check_constant(const struct condition *condition, struct error *error)
{
    enum quantity quantity = condition->quantity;
    bool is_ratio = quantity == QUANTITY_HEALTH_RATIO || quantity == QUANTITY_FATIGUE_RATIO;
    int most = is_ratio ? 1 : 24;
    if ((is_ratio || quantity == QUANTITY_HOUR) && (condition->number < 0 || condition->number > most))
        return fail(error, ERROR_INVALID_VALUE, "%s is from 0 to %d, and never %.15g", condition->subject,
                    most, condition->number);
    bool is_on_play =
        quantity == QUANTITY_FIELD && (condition->field == ACTOR_DEAD || condition->field == ACTOR_SUSPENDED);
    return !is_on_play || condition->flag != (condition->comparison == IS_EQUAL) ||
           fail(error, ERROR_INVALID_VALUE, "%s is never true, as behaviours are only among actors in play",
                condition->subject);
}

static bool have_one_subject(const struct condition *a, const struct condition *b)
{
    return a->quantity == b->quantity && a->needs_other == b->needs_other && a->field == b->field &&
           (a->quantity != QUANTITY_VAR || strcmp(a->subject + a->key_at, b->subject + b->key_at) == 0);
}

/* Whether all that the first allows is under all that the second does. */
static bool is_below(const struct condition *a, const struct condition *b)
{
    if (a->comparison == IS_UNEQUAL || a->comparison >= IS_GREATER) return false;
    if (b->comparison != IS_EQUAL && b->comparison < IS_GREATER) return false;
    return a->number < b->number ||
           (a->number == b->number && (a->comparison == IS_LESS || b->comparison == IS_GREATER));
}

static bool exclude_each_other(const struct condition *a, const struct condition *b)
{
    if (!have_one_subject(a, b)) return false;
    if (!a->is_text) return is_below(a, b) || is_below(b, a);
    return a->comparison == IS_EQUAL && b->comparison == IS_EQUAL && strcmp(a->text, b->text) != 0;
}

bool conditions_check(const struct item_list *when, struct error *error)
{
    const struct condition *conditions = when ? when->items : NULL;
    for (unsigned i = 0; conditions && i < when->count; i++) {
        if (!check_constant(&conditions[i], error)) return fail_at(error, 2) || fail_at(error, i);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (exclude_each_other(&conditions[earlier], &conditions[i]))
                return fail(error, ERROR_INVALID_VALUE,
                            "conditions %u and %u on %s never hold together; for either of them%s, make two "
                            "behaviours",
                            earlier, i, conditions[i].subject,
                            conditions[i].quantity == QUANTITY_HOUR ? ", as in a time that spans midnight"
                                                                    : "") ||
                       fail_at(error, i);
    }
    return true;
}

static double field_number(const struct actor *actor, enum actor_field field)
{
    if (field == ACTOR_KIND) return actor->kind;
    if (field == ACTOR_ASLEEP) return actor_is_asleep(actor);
    switch (actor_field(field)->type) {
    case FIELD_FLAG: return actor_flag(actor, field);
    case FIELD_CHOICE: return actor_cell(actor, field)->choice;
    default: return actor_number(actor, field);
    }
}

double condition_number(const struct condition *condition, const struct encounter *encounter)
{
    const struct actor *actor = condition_actor(condition, encounter);
    switch (condition->quantity) {
    case QUANTITY_DISTANCE: return encounter->span;
    case QUANTITY_HOUR: return day_hour(encounter->settings, encounter->now_ms);
    case QUANTITY_VAR: return actor_var(actor, condition->subject + condition->key_at);
    case QUANTITY_HEALTH_RATIO: return actor_ratio(actor, ACTOR_HEALTH, ACTOR_MAX_HEALTH);
    case QUANTITY_FATIGUE_RATIO: return actor_ratio(actor, ACTOR_FATIGUE, ACTOR_MAX_FATIGUE);
    case QUANTITY_ACTION: return actor->state.action;
    default: return field_number(actor, condition->field);
    }
}

const char *condition_text(const struct condition *condition, const struct encounter *encounter)
{
    const struct actor *actor = condition_actor(condition, encounter);
    if (condition->quantity == QUANTITY_ID) return actor->id;
    if (condition->quantity == QUANTITY_ACTIVITY) {
        const struct routine_entry *entry = routine_begun(actor);
        const struct routine_state *state = routine_of(actor);
        return entry && state->has_arrived && !state->is_interrupted ? entry->activity : "";
    }
    if (condition->field == ACTOR_SPACE) return actor_space_id(actor);
    return condition->field == ACTOR_TEMPLATE ? actor->base->id : actor_name(actor, condition->field);
}
