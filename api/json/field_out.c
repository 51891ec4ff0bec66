#include "api/json/field_out.h"

static void write_number(struct buffer *out, const char *key, double number, enum precision precision)
{
    (precision == PRECISION_EXACT ? out_exact : out_number)(out, key, number);
}

static void write_ratings(struct buffer *out, const char *key, const struct pairs *pairs,
                          enum precision precision)
{
    out_object(out, key);
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        write_number(out, pairs->items[i].key, pairs->items[i].number, precision);
    out_object_end(out);
}

static void write_pairs(struct buffer *out, const char *key, const struct pairs *pairs)
{
    out_array(out, key);
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        out_texts(out, NULL, (struct texts){(const char *[]){pairs->items[i].key, pairs->items[i].text}, 2});
    out_array_end(out);
}

static void write_ids(struct buffer *out, const char *key, struct packed_ids ids)
{
    out_array(out, key);
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1)
        out_text(out, NULL, ids.bytes + at);
    out_array_end(out);
}

void out_field(struct buffer *out, const struct field *field, union value value, enum precision precision)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: write_number(out, field->name, value.number, precision); break;
    case FIELD_FLAG: out_flag(out, field->name, value.flag); break;
    case FIELD_CHOICE: out_text(out, field->name, field_choice(field, value.choice)); break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION:
        (precision == PRECISION_EXACT ? out_exact_vector : out_vector)(out, field->name, value.vector);
        break;
    case FIELD_NAME: out_text(out, field->name, value.name); break;
    case FIELD_RATINGS: write_ratings(out, field->name, value.pairs, precision); break;
    case FIELD_PAIRS: write_pairs(out, field->name, value.pairs); break;
    case FIELD_TIME: out_seconds(out, field->name, value.ms); break;
    case FIELD_IDS: write_ids(out, field->name, value.ids); break;
    }
}
