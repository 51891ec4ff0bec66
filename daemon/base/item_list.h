/* A short, fixed list of structs, as the value of a FIELD_LIST. A field table describes the structs, which
 * may hold names and further lists. A NULL `struct item_list *` is the empty list. */
#pragma once

#include "base/field.h"

struct item_list {
    uint32_t count;
    const void *items;
    size_t size; /* of the block that item_list_copy_to() made it in; else 0 */
};

/* How an item is written in JSON. */
enum spelling {
    SPELT_AS_OBJECT,
    SPELT_AS_VALUE,  /* of its one field */
    SPELT_AS_TRIPLE, /* its first two fields, and then one of the others */
};

/* An item's struct starts with an `unsigned` that has an ITEM_KEY() for each field that was given. The others
 * have their initial values. */
struct item_form {
    const char *what; /* as in "an ability" */
    size_t size;
    struct field_table fields;
    unsigned required;
    uint32_t limit;
    enum spelling spelling;

    /* Optional: checks the item's fields against each other, and works out its other members. Those hold no
     * pointers. */
    bool (*settle)(void *item, struct error *error);
    /* Optional: whether two items can't be in one list, because of their first field. */
    bool (*clash)(const void *a, const void *b);
    /* For a triple that has its first two fields: the one that its third value is for, or -1 on failure. */
    int (*third_field)(void *item, struct error *error);
};

#define ITEM_KEY(index) (1U << (index))

static inline uint32_t item_list_count(const struct item_list *list)
{
    return list ? list->count : 0;
}

/* Points `item` at each item in turn. */
#define ITEMS_EACH(type, item, list)                                                                         \
    for (const type *item = (list) ? (list)->items : NULL, *item##_end = item ? item + (list)->count : NULL; \
         item != item##_end; item++)

static inline const void *item_list_at(const struct item_form *form, const struct item_list *list,
                                       uint32_t index)
{
    return (const char *)list->items + index * form->size;
}

static inline bool item_has(const void *item, unsigned index)
{
    return *(const unsigned *)item & ITEM_KEY(index);
}

/* Sets `field` to each that was given. */
#define GIVEN_FIELDS_EACH(field, form, item)                                                                 \
    FIELDS_EACH (field, (form)->fields)                                                                      \
        if (item_has(item, (unsigned)(field - (form)->fields.fields)))

/* To build an item: start with a zeroed one, put each value that is given, and finish it. */
void item_put(const struct item_form *form, void *item, unsigned index, const union value *value);
bool item_finish(const struct item_form *form, void *item, struct error *error);

/* Each takes the list's own field. */
bool item_list_check_count(const struct field *field, uint32_t count, struct error *error);
bool item_list_check(const struct field *field, const struct item_list *list, struct error *error);

/* Makes a deep copy of a list that is not empty, in a block of item_list_size() bytes. */
struct item_list *item_list_copy_to(const struct item_form *form, const struct item_list *list, void *block);
size_t item_list_size(const struct item_form *form, const struct item_list *list);

bool item_list_equal(const struct item_form *form, const struct item_list *a, const struct item_list *b);
