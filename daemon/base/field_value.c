/* Comparing, copying and owning the values of fields. */
#include "base/field.h"
#include "base/item_list.h"

#include <string.h>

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
    case FIELD_LIST: return item_list_equal(field->item, a.list, b.list);
    case FIELD_TIME: return a.ms == b.ms;
    case FIELD_POINTS:
    case FIELD_IDS: break;
    }
    abort();
}

static bool has_block(const struct field *field)
{
    return field_has_pairs(field) || field->type == FIELD_LIST;
}

size_t field_block_size(const struct field *field, union value value)
{
    if (field->type == FIELD_LIST) return item_list_size(field->item, value.list);
    return field_has_pairs(field) ? pairs_size(value.pairs) : 0;
}

/* `block` is NULL for a value that is empty. */
static union value copy_to_block(const struct field *field, union value value, void *block)
{
    if (field->type == FIELD_LIST)
        return (union value){.list = block ? item_list_copy_to(field->item, value.list, block) : NULL};
    return (union value){.pairs = block ? pairs_copy_to(value.pairs, block) : NULL};
}

void field_release(const struct field *field, void *object, struct value_store *store)
{
    union value held = field_get(field, object);
    if (field->type == FIELD_NAME) names_release(&store->names, held.name);
    if (has_block(field)) {
        store->block_bytes -= field_block_size(field, held);
        free(field->type == FIELD_LIST ? (void *)held.list : (void *)held.pairs);
    }
    field_put(field, object, &(union value){.vector = vec3(0, 0, 0)});
}

bool field_set(const struct field *field, void *object, union value value, struct value_store *store)
{
    if (field_equal(field, field_get(field, object), value)) return false;
    if (field->type == FIELD_NAME) value.name = names_hold(&store->names, value.name);
    if (has_block(field)) {
        size_t size = field_block_size(field, value);
        value = copy_to_block(field, value, size ? memory_allocate(size) : NULL);
        store->block_bytes += size;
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
        size_t size = field_block_size(field, *value);
        if (has_block(field))
            *value = copy_to_block(field, *value, size ? arena_allocate(arena, size, 1) : NULL);
        value++;
    }
    return (struct patch){fields, values};
}
