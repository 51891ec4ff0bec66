#include "base/field.h"

int field_find(const struct field_table *table, const char *name)
{
    for (unsigned i = 0; i < table->count; i++)
        if (text_equal_loosely(table->fields[i].name, name)) return (int)i;
    return -1;
}

int field_find_choice(const struct field *field, const char *name)
{
    for (unsigned i = 0; i < field->choice_count; i++)
        if (text_equal_loosely(field_choice(field, i), name)) return (int)i;
    return -1;
}

struct phrase field_list_choices(const struct field *field)
{
    const char *names[UINT8_MAX + 2] = {0};
    for (unsigned i = 0; i < field->choice_count; i++) names[i] = field_choice(field, i);
    return text_list_choices(names);
}
