/* The value of a field in the encoding of wire.h. */
#pragma once

#include "base/field.h"
#include "base/text.h"
#include "base/wire.h"

void field_write_pairs(struct buffer *out, const struct pairs *pairs);

static inline void field_write(struct buffer *out, const struct field *field, union value value)
{
    char *end = buffer_reserve(out, ID_MAX_BYTES + 1);
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: end = wire_store_number(end, value.number); break;
    case FIELD_FLAG: end = wire_store_whole(end, value.flag); break;
    case FIELD_CHOICE: end = wire_store_whole(end, value.choice); break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: end = wire_store_vector(end, value.vector); break;
    case FIELD_NAME: end = wire_store_text(end, value.name); break;
    case FIELD_TIME: end = wire_store_whole(end, (uint64_t)value.ms); break;
    case FIELD_RATINGS:
    case FIELD_PAIRS: field_write_pairs(out, value.pairs); return;
    case FIELD_IDS: wire_put_bytes(out, value.ids.bytes, value.ids.length); return;
    }
    buffer_end_at(out, end);
}

/* Fails the reader on bytes that are no value of the field's type; its range is left to field_vet(). Text
 * stays in the reader's bytes. Only pairs need the arena. */
union value field_read(struct wire_reader *in, const struct field *field, struct arena *arena);

/* Fails the reader if field_check() does. Returns whether the reader is still good. */
bool field_vet(struct wire_reader *in, const struct field *field, const union value *value);
