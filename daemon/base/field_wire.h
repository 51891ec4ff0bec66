/* The value of a field in the encoding of wire.h. */
#pragma once

#include "base/field.h"
#include "base/text.h"
#include "base/wire.h"

void field_write_pairs(struct buffer *out, const struct pairs *pairs);

/* `value` points to a member of the field's type, or to a `union value`. */
static inline void field_write(struct buffer *out, const struct field *field, const void *value)
{
    char *end = buffer_reserve(out, ID_MAX_BYTES + 1);
    const struct packed_ids *ids = value;
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: end = wire_store_number(end, *(const double *)value); break;
    case FIELD_FLAG: end = wire_store_whole(end, *(const bool *)value); break;
    case FIELD_CHOICE: end = wire_store_whole(end, *(const uint8_t *)value); break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: end = wire_store_vector(end, *(const struct vec3 *)value); break;
    case FIELD_NAME: end = wire_store_text(end, *(const char *const *)value); break;
    case FIELD_TIME: end = wire_store_whole(end, *(const uint64_t *)value); break;
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: field_write_pairs(out, *(const struct pairs *const *)value); return;
    case FIELD_IDS: wire_put_bytes(out, ids->bytes, ids->length); return;
    }
    buffer_end_at(out, end);
}

/* Fails the reader on bytes that are no value of the field's type; its range is left to field_vet(). Text
 * stays in the reader's bytes. Only pairs need the arena. */
union value field_read(struct wire_reader *in, const struct field *field, struct arena *arena);

/* Fails the reader if field_check() does. Returns whether the reader is still good. */
bool field_vet(struct wire_reader *in, const struct field *field, const union value *value);
