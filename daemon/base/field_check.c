#include "base/field.h"
#include "base/item_list.h"

static bool check_number(const struct field *field, double number, struct error *error)
{
    const char *or_zero = field->zero_is_never ? "0 (never) or " : "";
    if (number == 0 && field->zero_is_never) return true;
    if (!(number >= field->min))
        return fail(error, ERROR_INVALID_VALUE, "%s must be %sat least %.15g, not %.15g", field->name,
                    or_zero, field->min, number);
    if (number > field->max)
        return fail(error, ERROR_INVALID_VALUE, "%s must be at most %.15g, not %.15g", field->name,
                    field->max, number);
    if (field->type == FIELD_WHOLE && number != floor(number))
        return fail(error, ERROR_INVALID_VALUE, "%s must be a whole number, not %.15g", field->name, number);
    return true;
}

static bool check_vector(const struct field *field, const struct vec3 *vector, struct error *error)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!(fabs(vector->along[axis]) <= NUMBER_LIMIT))
            return fail(error, ERROR_INVALID_VALUE, "each number of %s must be from -1e9 to 1e9, not %.15g",
                        field->name, vector->along[axis]);
    if (field->type == FIELD_DIRECTION && vec3_length(*vector) <= SHORTEST_DIRECTION)
        return fail(error, ERROR_INVALID_VALUE, "%s must point somewhere: give a vector longer than 1e-9",
                    field->name);
    return true;
}

static bool check_id(const struct field *field, const char *id, struct error *error)
{
    const char *fault = text_id_fault(id);
    if (!fault) return true;
    return fail(error, ERROR_INVALID_VALUE,
                "%s takes ids of 1 to 128 bytes of UTF-8 without control characters, and this one %s",
                field->name, fault);
}

static bool check_pairs(const struct field *field, const struct pairs *pairs, struct error *error)
{
    if (field->most_pairs && pairs_count(pairs) > field->most_pairs)
        return fail(error, ERROR_LIMIT_EXCEEDED, "%u %s is over the limit of %u", pairs_count(pairs),
                    field->name, field->most_pairs);
    for (uint32_t i = 0; i < pairs_count(pairs); i++) {
        const struct pair *pair = &pairs->items[i];
        if (field->type == FIELD_RATINGS) {
            if (!check_id(field, pair->key, error) || !check_number(field, pair->number, error))
                return fail_in(error, pair->key);
        } else if (!check_id(field, pair->key, error) || !check_id(field, pair->text, error)) {
            return fail_at(error, i);
        } else if (field->type == FIELD_RELATIONS &&
                   !(pair->number >= 0 && pair->number < field->choice_count)) {
            return fail(error, ERROR_INVALID_VALUE, "a stance must be %s", field_list_choices(field).text);
        }
    }
    return true;
}

bool field_check(const struct field *field, const union value *value, struct error *error)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return check_number(field, value->number, error);
    case FIELD_FLAG:
    case FIELD_TIME:
    case FIELD_POINTS:
    case FIELD_IDS: return true;
    case FIELD_CHOICE:
        return value->choice < field->choice_count ||
               fail(error, ERROR_INVALID_VALUE, "%s must be %s", field->name, field_list_choices(field).text);
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return check_vector(field, &value->vector, error);
    case FIELD_LIST: return item_list_check(field, value->list, error);
    case FIELD_NAME:
        return (!*value->name && field->initial.name && !*field->initial.name) ||
               check_id(field, value->name, error);
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return check_pairs(field, value->pairs, error);
    }
    return false;
}
