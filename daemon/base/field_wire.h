/* The value of a field in the encoding of wire.h. */
#pragma once

#include "base/field.h"
#include "base/text.h"
#include "base/wire.h"

void field_write_pairs(struct buffer *out, const struct pairs *pairs);
void field_write_list(struct buffer *out, const struct item_form *form, const struct item_list *list);

/* The most that field_store() writes. */
#define FIELD_ROOM (ID_MAX_BYTES + 1)

/* For any type but pairs, lists, ids and points. `value` points to a member of the field's type, or to a
 * `union value`. */
static inline char *field_store(char *end, const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return wire_store_number(end, *(const double *)value);
    case FIELD_FLAG: return wire_store_whole(end, *(const bool *)value);
    case FIELD_CHOICE: return wire_store_whole(end, *(const uint8_t *)value);
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return wire_store_vector(end, *(const struct vec3 *)value);
    case FIELD_NAME: return wire_store_text(end, *(const char *const *)value);
    case FIELD_TIME: return wire_store_whole(end, *(const uint64_t *)value);
    default: abort();
    }
}

/* The same for any type. */
static inline void field_write(struct buffer *out, const struct field *field, const void *value)
{
    const struct packed_ids *ids = value;
    if (field_has_pairs(field))
        field_write_pairs(out, *(const struct pairs *const *)value);
    else if (field->type == FIELD_LIST)
        field_write_list(out, field->item, *(const struct item_list *const *)value);
    else if (field->type == FIELD_IDS || field->type == FIELD_POINTS)
        wire_put_bytes(out, ids->bytes, ids->length);
    else
        buffer_end_at(out, field_store(buffer_reserve(out, FIELD_ROOM), field, value));
}

/* Fails the reader on bytes that are no value of the field's type; its range is left to field_vet(). Text
 * stays in the reader's bytes. Only pairs and lists need the arena. */
union value field_read(struct wire_reader *in, const struct field *field, struct arena *arena);

/* Fails the reader if field_check() does. Returns whether the reader is still good. */
bool field_vet(struct wire_reader *in, const struct field *field, const union value *value);
