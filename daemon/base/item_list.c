#include "base/item_list.h"

#include <inttypes.h>
#include <string.h>

void item_put(const struct item_form *form, void *item, unsigned index, const union value *value)
{
    field_put(&form->fields.fields[index], item, value);
    *(unsigned *)item |= ITEM_KEY(index);
}

bool item_finish(const struct item_form *form, void *item, struct error *error)
{
    for (unsigned i = 0; i < form->fields.count; i++) {
        const struct field *field = &form->fields.fields[i];
        if (item_has(item, i)) continue;
        if (form->required & ITEM_KEY(i))
            return fail_on(error, field->name, ERROR_INVALID_VALUE, "%s needs \"%s\"", form->what,
                           field->name);
        field_put(field, item, &field->initial);
    }
    return !form->settle || form->settle(item, error);
}

bool item_list_check_count(const struct field *field, uint32_t count, struct error *error)
{
    return count <= field->item->limit ||
           fail(error, ERROR_LIMIT_EXCEEDED, "%" PRIu32 " entries in %s is over the limit of %" PRIu32, count,
                field->name, field->item->limit);
}

static bool fail_clash(const struct field *field, uint32_t first, uint32_t second, struct error *error)
{
    const char *key = field->item->fields.fields[0].name;
    error_set(error, ERROR_INVALID_VALUE, "entries %" PRIu32 " and %" PRIu32 " of %s have the same %s", first,
              second, field->name, key);
    if (field->item->spelling == SPELT_AS_OBJECT) error_prefix_key(error, key);
    return fail_at(error, second);
}

bool item_list_check(const struct field *field, const struct item_list *list, struct error *error)
{
    const struct item_form *form = field->item;
    if (!item_list_check_count(field, item_list_count(list), error)) return false;
    for (uint32_t i = 0; form->clash && i < item_list_count(list); i++)
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (form->clash(item_list_at(form, list, earlier), item_list_at(form, list, i)))
                return fail_clash(field, earlier, i, error);
    return true;
}

static size_t aligned(size_t size)
{
    return (size + 7) / 8 * 8;
}

static size_t size_beside(const struct field *field, const void *item)
{
    if (field->type == FIELD_NAME) return aligned(strlen(field_get(field, item).name) + 1);
    return field->type == FIELD_LIST ? item_list_size(field->item, field_get(field, item).list) : 0;
}

size_t item_list_size(const struct item_form *form, const struct item_list *list)
{
    if (item_list_count(list) == 0) return 0;
    if (list->size > 0) return list->size;
    size_t size = sizeof *list + aligned(list->count * form->size);
    for (uint32_t i = 0; i < list->count; i++) {
        const void *item = item_list_at(form, list, i);
        GIVEN_FIELDS_EACH (field, form, item) size += size_beside(field, item);
    }
    return size;
}

/* Copies what a field of the item points to, and returns the end of that. */
static char *copy_beside(const struct field *field, void *item, char *end)
{
    size_t size = size_beside(field, item);
    union value value = field_get(field, item);
    if (field->type == FIELD_NAME) value.name = memcpy(end, value.name, strlen(value.name) + 1);
    if (field->type == FIELD_LIST) value.list = size ? item_list_copy_to(field->item, value.list, end) : NULL;
    field_put(field, item, &value);
    return end + size;
}

struct item_list *item_list_copy_to(const struct item_form *form, const struct item_list *list, void *block)
{
    struct item_list *copy = block;
    char *items = memcpy(copy + 1, list->items, list->count * form->size);
    char *end = items + aligned(list->count * form->size);
    for (char *item = items; item < items + list->count * form->size; item += form->size)
        GIVEN_FIELDS_EACH (field, form, item) end = copy_beside(field, item, end);
    *copy = (struct item_list){list->count, items, (size_t)(end - (char *)block)};
    return copy;
}

static bool items_equal(const struct item_form *form, const void *a, const void *b)
{
    if (*(const unsigned *)a != *(const unsigned *)b) return false;
    GIVEN_FIELDS_EACH (field, form, a)
        if (!field_equal(field, field_get(field, a), field_get(field, b))) return false;
    return true;
}

bool item_list_equal(const struct item_form *form, const struct item_list *a, const struct item_list *b)
{
    if (item_list_count(a) != item_list_count(b)) return false;
    /* Items with the same bytes are equal, which settles a long patrol at once. */
    if (a == b || item_list_count(a) == 0 || memcmp(a->items, b->items, a->count * form->size) == 0)
        return true;
    for (uint32_t i = 0; i < a->count; i++)
        if (!items_equal(form, item_list_at(form, a, i), item_list_at(form, b, i))) return false;
    return true;
}
