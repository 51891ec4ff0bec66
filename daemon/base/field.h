/* Field tables. A field that clients can set is described once, and that row drives decoding, validation,
 * defaults, encoding and storage. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/names.h"
#include "base/pairs.h"
#include "base/vec3.h"

#include <stddef.h>

#define NUMBER_LIMIT 1e9
#define SHORTEST_DIRECTION 1e-9

/* Each with the C type of its member. */
enum field_type {
    FIELD_NUMBER,    /* double */
    FIELD_WHOLE,     /* double, with no fraction */
    FIELD_FLAG,      /* bool */
    FIELD_CHOICE,    /* uint8_t, an index into `choices` */
    FIELD_VECTOR,    /* struct vec3 */
    FIELD_DIRECTION, /* struct vec3, longer than SHORTEST_DIRECTION */
    FIELD_NAME,      /* const char *, held from a pool of names */
    FIELD_RATINGS,   /* struct pairs *, owned: ids and numbers */
    FIELD_PAIRS,     /* struct pairs *, owned: two ids each */
};

union value {
    double number;
    bool flag;
    uint8_t choice;
    struct vec3 vector;
    const char *name;
    const struct pairs *pairs;
};

struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    bool zero_is_never;         /* 0 is allowed although it is below `min` */
    double min, max;            /* of a number */
    const char *const *choices; /* ends with NULL */
    const char *choice_prefix;  /* may stand before a choice */
    union value initial;        /* a name that starts out empty may be set to empty */
};

/* At most 64 fields, so that a set of them fits a uint64_t. */
struct field_table {
    const struct field *fields;
    unsigned count;
};

/* Values for some of a table's fields, in the order of the table. A patch owns nothing. */
struct patch {
    uint64_t given; /* one bit for each field */
    const union value *values;
};

#define FIELD_BIT(index) (UINT64_C(1) << (index))

/* Takes the lowest field out of a set that is not empty, and returns its index. */
static inline unsigned field_set_pop(uint64_t *set)
{
    unsigned index = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return index;
}

static inline uint64_t field_table_all(const struct field_table *table)
{
    return UINT64_MAX >> (64 - table->count);
}

/* Returns NULL if the patch does not give that field. */
static inline const union value *patch_find(const struct patch *patch, unsigned index)
{
    if (!(patch->given & FIELD_BIT(index))) return NULL;
    return &patch->values[__builtin_popcountll(patch->given & (FIELD_BIT(index) - 1))];
}

/* Whether the field can take the value; if not, the error says what it can take. */
bool field_check(const struct field *field, union value value, struct error *error);

union value field_get(const struct field *field, const void *object);
bool field_holds(const struct field *field, const void *object, union value value);

/* A patch of the values that an object has for a set of fields. All of it is copied into the arena. */
struct patch patch_from(const struct field_table *table, uint64_t set, const void *object,
                        struct arena *arena);

/* Copies the value into the object. Returns whether that changed it. */
bool field_set(const struct field *field, void *object, union value value, struct names *names);

/* Each returns the set of the fields that it changed. */
uint64_t patch_apply(const struct patch *patch, const struct field_table *table, void *object,
                     struct names *names);
uint64_t fields_reset(const struct field_table *table, uint64_t set, void *object, struct names *names);

/* Gives up the names and frees the pairs that the object holds. */
void fields_release(const struct field_table *table, void *object, struct names *names);
