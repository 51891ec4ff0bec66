/* Field tables. A member of a struct is described once, and that row drives decoding, validation, defaults,
 * encoding and storage. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/field_mask.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/pairs.h"
#include "base/text.h"
#include "base/vec3.h"

#include <stdlib.h>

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
    FIELD_NAME,      /* const char * */
    FIELD_RATINGS,   /* struct pairs *: ids and numbers */
    FIELD_PAIRS,     /* struct pairs *: two ids each */
    FIELD_RELATIONS, /* struct pairs *: two ids each, and the number of one of `choices` */
    FIELD_TIME,      /* int64_t milliseconds, which are seconds in JSON */
    FIELD_IDS,       /* struct packed_ids; only events have these */
    FIELD_POINTS,    /* struct packed_ids, holding vectors in the encoding of wire.h; likewise */
    FIELD_LIST,      /* struct item_list *: see item_list.h */
};

/* Ids laid end to end, each with its NUL. */
struct packed_ids {
    const char *bytes;
    size_t length;
};

union value {
    double number;
    bool flag;
    uint8_t choice;
    struct vec3 vector;
    const char *name;
    const struct pairs *pairs;
    const struct item_list *list;
    int64_t ms;
    struct packed_ids ids;
};

struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    unsigned traits;    /* bits that mean whatever the table's owner says */
    bool zero_is_never; /* 0 is allowed although it is below `min` */
    double min, max;    /* of a number */
    const void *choices;
    unsigned choice_count, choice_size;
    const char *choice_prefix;    /* may stand before a choice */
    uint32_t most_pairs;          /* of ratings; 0 leaves that to others */
    const struct item_form *item; /* of a list */
    union value initial;          /* a name that starts out empty may be set to empty */
};

/* For a row: the member of a struct that has the field's name. */
#define MEMBER(owner, member) .name = #member, .offset = offsetof(owner, member)

/* For a row: a choice from an array of names, or of structs that start with one. */
#define CHOICES(rows)                                                                                        \
    .type = FIELD_CHOICE, .choices = (rows), .choice_count = COUNT_OF(rows), .choice_size = sizeof *(rows)

/* At most MAX_FIELDS. */
struct field_table {
    const struct field *fields;
    unsigned count;
};

#define FIELDS_EACH(row, table)                                                                              \
    for (const struct field *row = (table).fields; row && row < (table).fields + (table).count; row++)

/* Values for some of a table's fields, in the order of the table. A patch owns nothing. */
struct patch {
    struct field_mask given;
    const union value *values;
};

/* Returns NULL if the patch does not give that field. */
static inline const union value *patch_find(const struct patch *patch, unsigned index)
{
    return mask_has(patch->given, index) ? &patch->values[mask_rank(patch->given, index)] : NULL;
}

/* Returns -1 if there is no such field or choice. Letter case and underscores don't count. */
int field_find(const struct field_table *table, const char *name);
int field_find_choice(const struct field *field, const char *name);

static inline const char *field_choice(const struct field *field, unsigned choice)
{
    return *(const char *const *)(const void *)((const char *)field->choices +
                                                (size_t)choice * field->choice_size);
}

struct phrase field_list_choices(const struct field *field);

static inline bool field_has_pairs(const struct field *field)
{
    return field->type == FIELD_RATINGS || field->type == FIELD_PAIRS || field->type == FIELD_RELATIONS;
}

/* Whether the field can take the value; if not, the error says what it can take. */
bool field_check(const struct field *field, const union value *value, struct error *error);

bool field_equal(const struct field *field, union value a, union value b);

static inline union value field_get(const struct field *field, const void *object)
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
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return (union value){.pairs = *(const struct pairs *const *)member};
    case FIELD_LIST: return (union value){.list = *(const struct item_list *const *)member};
    case FIELD_TIME: return (union value){.ms = *(const int64_t *)member};
    case FIELD_POINTS:
    case FIELD_IDS: return (union value){.ids = *(const struct packed_ids *)member};
    }
    abort();
}

/* For an object that only borrows its names, pairs and lists. */
static inline void field_put(const struct field *field, void *object, const union value *value)
{
    void *member = (char *)object + field->offset;
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: *(double *)member = value->number; break;
    case FIELD_FLAG: *(bool *)member = value->flag; break;
    case FIELD_CHOICE: *(uint8_t *)member = value->choice; break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: *(struct vec3 *)member = value->vector; break;
    case FIELD_NAME: *(const char **)member = value->name; break;
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: *(const struct pairs **)member = value->pairs; break;
    case FIELD_LIST: *(const struct item_list **)member = value->list; break;
    case FIELD_TIME: *(int64_t *)member = value->ms; break;
    case FIELD_POINTS:
    case FIELD_IDS: *(struct packed_ids *)member = value->ids; break;
    }
}

/* The size of the block that a copy of pairs or of a list takes. It is 0 for any other type. */
size_t field_block_size(const struct field *field, union value value);

/* Where objects that own their values keep them. All zeroes is empty. */
struct value_store {
    struct map names;     /* see names.h */
    uint64_t block_bytes; /* see field_block_size() */
};

/* For an object that owns them: copies the value into it. Returns whether that changed it. */
bool field_set(const struct field *field, void *object, union value value, struct value_store *store);

/* Gives up what the object owns for that field, leaving it zero. */
void field_release(const struct field *field, void *object, struct value_store *store);

/* Returns the set of the fields that it changed. */
struct field_mask patch_apply(const struct patch *patch, const struct field_table *table, void *object,
                              struct value_store *store);

/* A patch of what `get` gives for a set of fields. All of it is copied into the arena. A NULL `get` reads the
 * object's members. */
typedef union value field_getter(const void *object, unsigned index);
struct patch patch_from(const struct field_table *table, struct field_mask fields, field_getter *get,
                        const void *object, struct arena *arena);
