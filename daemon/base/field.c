#include "base/field.h"

#include <stdlib.h>
#include <string.h>

union value field_get(const struct field *field, const void *object)
{
    const void *member = (const char *)object + field->offset;
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return (union value){.number = *(const double *)member};
    case FIELD_FLAG: return (union value){.flag = *(const bool *)member};
    case FIELD_CHOICE: return (union value){.choice = *(const uint8_t *)member};
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return (union value){.vector = *(const struct vec3 *)member};
    case FIELD_NAME: return (union value){.name = *(const char *const *)member};
    case FIELD_RATINGS:
    case FIELD_PAIRS: return (union value){.pairs = *(struct pairs *const *)member};
    }
    abort();
}

static bool pairs_equal(const struct pairs *a, const struct pairs *b)
{
    if (pairs_count(a) != pairs_count(b)) return false;
    for (uint32_t i = 0; i < pairs_count(a); i++) {
        const struct pair *x = &a->items[i];
        const struct pair *y = &b->items[i];
        if (strcmp(x->key, y->key) != 0 || strcmp(x->text, y->text) != 0 || x->number != y->number)
            return false;
    }
    return true;
}

bool field_holds(const struct field *field, const void *object, union value value)
{
    union value held = field_get(field, object);
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return held.number == value.number;
    case FIELD_FLAG: return held.flag == value.flag;
    case FIELD_CHOICE: return held.choice == value.choice;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return vec3_equal(held.vector, value.vector);
    case FIELD_NAME: return held.name && strcmp(held.name, value.name) == 0;
    case FIELD_RATINGS:
    case FIELD_PAIRS: return pairs_equal(held.pairs, value.pairs);
    }
    abort();
}

static void replace_name(const char **member, const char *name, struct names *names)
{
    const char *held = names_hold(names, name);
    names_release(names, *member);
    *member = held;
}

static void replace_pairs(struct pairs **member, const struct pairs *pairs)
{
    struct pairs *copy = pairs_copy(pairs);
    free(*member);
    *member = copy;
}

bool field_set(const struct field *field, void *object, union value value, struct names *names)
{
    if (field_holds(field, object, value)) return false;
    void *member = (char *)object + field->offset;
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: *(double *)member = value.number; break;
    case FIELD_FLAG: *(bool *)member = value.flag; break;
    case FIELD_CHOICE: *(uint8_t *)member = value.choice; break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: *(struct vec3 *)member = value.vector; break;
    case FIELD_NAME: replace_name(member, value.name, names); break;
    case FIELD_RATINGS:
    case FIELD_PAIRS: replace_pairs(member, value.pairs); break;
    }
    return true;
}

static const struct pairs *pairs_in_arena(const struct pairs *pairs, struct arena *arena)
{
    if (!pairs) return NULL;
    struct pair *items = arena_allocate(arena, pairs->count, sizeof *items);
    for (uint32_t i = 0; i < pairs->count; i++) {
        const struct pair *pair = &pairs->items[i];
        items[i] = (struct pair){arena_text(arena, pair->key), arena_text(arena, pair->text), pair->number};
    }
    struct pairs *copy = arena_allocate(arena, 1, sizeof *copy);
    *copy = (struct pairs){.count = pairs->count, .items = items};
    return copy;
}

struct patch patch_from(const struct field_table *table, uint64_t set, const void *object,
                        struct arena *arena)
{
    union value *values = arena_allocate(arena, (size_t)__builtin_popcountll(set), sizeof *values);
    union value *value = values;
    for (uint64_t left = set; left; value++) {
        const struct field *field = &table->fields[field_set_pop(&left)];
        *value = field_get(field, object);
        if (field->type == FIELD_NAME) value->name = arena_text(arena, value->name);
        if (field->type == FIELD_RATINGS || field->type == FIELD_PAIRS)
            value->pairs = pairs_in_arena(value->pairs, arena);
    }
    return (struct patch){set, values};
}

uint64_t patch_apply(const struct patch *patch, const struct field_table *table, void *object,
                     struct names *names)
{
    uint64_t changed = 0;
    const union value *value = patch->values;
    for (uint64_t left = patch->given; left; value++) {
        unsigned index = field_set_pop(&left);
        if (field_set(&table->fields[index], object, *value, names)) changed |= FIELD_BIT(index);
    }
    return changed;
}

uint64_t fields_reset(const struct field_table *table, uint64_t set, void *object, struct names *names)
{
    uint64_t changed = 0;
    for (uint64_t left = set & field_table_all(table); left;) {
        unsigned index = field_set_pop(&left);
        const struct field *field = &table->fields[index];
        if (field_set(field, object, field->initial, names)) changed |= FIELD_BIT(index);
    }
    return changed;
}

void fields_release(const struct field_table *table, void *object, struct names *names)
{
    for (const struct field *field = table->fields; field < table->fields + table->count; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == FIELD_NAME) replace_name(member, "", names);
        if (field->type == FIELD_RATINGS || field->type == FIELD_PAIRS) replace_pairs(member, NULL);
    }
}
