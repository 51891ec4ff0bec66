#include "base/field.h"

#include <string.h>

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

bool field_equal(const struct field *field, union value a, union value b)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return a.number == b.number;
    case FIELD_FLAG: return a.flag == b.flag;
    case FIELD_CHOICE: return a.choice == b.choice;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return vec3_equal(a.vector, b.vector);
    case FIELD_NAME: return a.name == b.name || (a.name && b.name && strcmp(a.name, b.name) == 0);
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return pairs_equal(a.pairs, b.pairs);
    case FIELD_TIME: return a.ms == b.ms;
    case FIELD_POINTS:
    case FIELD_IDS: break;
    }
    abort();
}

void field_release(const struct field *field, void *object, struct value_store *store)
{
    union value held = field_get(field, object);
    if (field->type == FIELD_NAME) names_release(&store->names, held.name);
    if (field_has_pairs(field)) {
        store->pairs_bytes -= pairs_size(held.pairs);
        free((void *)held.pairs);
    }
    field_put(field, object, &(union value){.vector = vec3(0, 0, 0)});
}

bool field_set(const struct field *field, void *object, union value value, struct value_store *store)
{
    if (field_equal(field, field_get(field, object), value)) return false;
    if (field->type == FIELD_NAME) value.name = names_hold(&store->names, value.name);
    if (field_has_pairs(field)) {
        size_t size = pairs_size(value.pairs);
        value.pairs = size ? pairs_copy_to(value.pairs, memory_allocate(size)) : NULL;
        store->pairs_bytes += size;
    }
    field_release(field, object, store);
    field_put(field, object, &value);
    return true;
}

struct field_mask patch_apply(const struct patch *patch, const struct field_table *table, void *object,
                              struct value_store *store)
{
    struct field_mask changed = {{0}};
    const union value *value = patch->values;
    MASK_EACH (index, patch->given)
        if (field_set(&table->fields[index], object, *value++, store)) changed = mask_with(changed, index);
    return changed;
}

struct patch patch_from(const struct field_table *table, struct field_mask fields, field_getter *get,
                        const void *object, struct arena *arena)
{
    union value *values = arena_allocate(arena, mask_count(fields), sizeof *values);
    union value *value = values;
    MASK_EACH (index, fields) {
        const struct field *field = &table->fields[index];
        *value = get ? get(object, index) : field_get(field, object);
        if (field->type == FIELD_NAME) value->name = arena_text(arena, value->name);
        if (field_has_pairs(field) && value->pairs)
            value->pairs = pairs_copy_to(value->pairs, arena_allocate(arena, pairs_size(value->pairs), 1));
        value++;
    }
    return (struct patch){fields, values};
}
