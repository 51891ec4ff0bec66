#include "sim/fittings.h"

static const struct field door_fields[] = {
    [DOOR_MIN] = {"min", offsetof(struct door, box.min), .type = FIELD_VECTOR},
    [DOOR_MAX] = {"max", offsetof(struct door, box.max), .type = FIELD_VECTOR},
    [DOOR_YAW] = {MEMBER(struct door, yaw), FIELD_NUMBER, .min = -NUMBER_LIMIT, .max = NUMBER_LIMIT},
    [DOOR_OPEN] = {"open", offsetof(struct door, is_open), .type = FIELD_FLAG},
};

static const struct field link_fields[] = {
    [LINK_FROM] = {MEMBER(struct passage, from), .type = FIELD_VECTOR},
    [LINK_TO] = {MEMBER(struct passage, to), .type = FIELD_VECTOR},
    [LINK_SPACE] = {MEMBER(struct passage, space), FIELD_NAME, .initial.name = ""},
};

const struct fitting_form fitting_forms[FITTING_KIND_COUNT] = {
    [FITTING_DOOR] =
        {"a door", "doors", "remove_doors", {door_fields, COUNT_OF(door_fields)}, sizeof(struct door)},
    [FITTING_LINK] =
        {"a link", "links", "remove_links", {link_fields, COUNT_OF(link_fields)}, sizeof(struct passage)},
};

struct field_mask fitting_shown_fields(enum fitting_kind kind, const void *fitting)
{
    const struct field_table *table = &fitting_forms[kind].fields;
    struct field_mask shown = mask_below(table->count);
    for (unsigned i = 0; i < table->count; i++)
        if (table->fields[i].type == FIELD_NAME && !*field_get(&table->fields[i], fitting).name)
            shown = mask_without(shown, i);
    return shown;
}

bool fitting_check_box(const struct box *box, const char *what, struct error *error)
{
    int axis = box_reversed_axis(box);
    return axis == AXIS_COUNT || fail(error, ERROR_INVALID_VALUE,
                                      "%s's min must not be above its max, but in %c it is %.15g to %.15g",
                                      what, 'x' + axis, box->min.along[axis], box->max.along[axis]);
}
