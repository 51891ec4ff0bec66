#include "api/json/json_out.h"

#include "base/item_list.h"
#include "base/wire.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

static void add_string(struct buffer *out, const char *text)
{
    buffer_add_byte(out, '"');
    while (*text) {
        size_t length = 0;
        while (is_plain(text[length])) length++;
        if (length == 0 && (*text & 0x80)) length = text_character_length(text);

        if (length == 2 && text[0] == '\xC2' && (unsigned char)text[1] < 0xA0)
            buffer_printf(out, "\\u%04x", (unsigned char)text[1]); /* a terminal would obey these */
        else if (length > 0)
            buffer_add(out, text, length);
        else if (*text & 0x80)
            buffer_add_text(out, "\\ufffd");
        else if (*text == '"' || *text == '\\')
            buffer_printf(out, "\\%c", *text);
        else
            buffer_printf(out, "\\u%04x", (unsigned)*text);
        text += length ? length : 1;
    }
    buffer_add_byte(out, '"');
}

/* The last byte tells whether a value has gone before, so there is no state to keep. */
static void begin_value(struct buffer *out, const char *key)
{
    int last = out->length > 0 ? out->bytes[out->length - 1] : ' ';
    if (last != '{' && last != '[' && last != ' ' && last != '\n') buffer_add_byte(out, ',');
    if (!key) return;
    add_string(out, key);
    buffer_add_byte(out, ':');
}

void out_object(struct buffer *out, const char *key)
{
    begin_value(out, key);
    buffer_add_byte(out, '{');
}

void out_object_end(struct buffer *out)
{
    buffer_add_byte(out, '}');
}

void out_line_end(struct buffer *out)
{
    buffer_add_text(out, "}\n");
}

void out_array(struct buffer *out, const char *key)
{
    begin_value(out, key);
    buffer_add_byte(out, '[');
}

void out_array_end(struct buffer *out)
{
    buffer_add_byte(out, ']');
}

void out_text(struct buffer *out, const char *key, const char *text)
{
    begin_value(out, key);
    add_string(out, text);
}

void out_text_if_any(struct buffer *out, const char *key, const char *text)
{
    if (*text) out_text(out, key, text);
}

void out_texts(struct buffer *out, const char *key, struct texts texts)
{
    out_array(out, key);
    for (uint32_t i = 0; i < texts.count; i++) out_text(out, NULL, texts.items[i]);
    out_array_end(out);
}

void out_raw(struct buffer *out, const char *key, const char *json, size_t length)
{
    begin_value(out, key);
    buffer_add(out, json, length);
}

void out_flag(struct buffer *out, const char *key, bool flag)
{
    begin_value(out, key);
    buffer_add_text(out, flag ? "true" : "false");
}

/* Writes `scaled` divided by ten to the power of `decimals`, with no zeroes at the end of the fraction. */
static void add_decimal(struct buffer *out, uint64_t scaled, int decimals)
{
    for (; decimals > 0 && scaled % 10 == 0; decimals--) scaled /= 10;
    char digits[48];
    char *start = digits + sizeof digits;
    for (int place = 0; scaled > 0 || place <= decimals; place++, scaled /= 10) {
        if (place == decimals && place > 0) *--start = '.';
        *--start = (char)('0' + scaled % 10);
    }
    buffer_add(out, start, (size_t)(digits + sizeof digits - start));
}

void out_whole(struct buffer *out, const char *key, uint64_t whole)
{
    begin_value(out, key);
    add_decimal(out, whole, 0);
}

void out_seconds(struct buffer *out, const char *key, int64_t ms)
{
    begin_value(out, key);
    add_decimal(out, (uint64_t)ms, 3);
}

void out_number(struct buffer *out, const char *key, double number)
{
    begin_value(out, key);
    double size = fabs(number);
    if (size < 1e15 && size == (double)(uint64_t)size) {
        if (number < 0) buffer_add_byte(out, '-');
        add_decimal(out, (uint64_t)size, 0);
        return;
    }
    enum { ROOM = 32 };
    char *end = buffer_reserve(out, ROOM);
    out->length += (size_t)snprintf(end, ROOM, "%.15g", number);
}

void out_rounded(struct buffer *out, const char *key, double number, int decimals)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    double scaled = fabs(number) * powers[decimals] + 0.5;
    if (!(scaled < 1e15)) {
        out_number(out, key, number);
        return;
    }
    begin_value(out, key);
    if (number < 0 && scaled >= 1) buffer_add_byte(out, '-');
    add_decimal(out, (uint64_t)scaled, decimals);
}

void out_exact(struct buffer *out, const char *key, double number)
{
    if (number == floor(number) && fabs(number) < 1e15) {
        out_number(out, key, number);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number) snprintf(digits, sizeof digits, "%.17g", number);
    out_raw(out, key, digits, strlen(digits));
}

static void write_number(struct buffer *out, const char *key, double number, enum precision precision)
{
    (precision == PRECISION_EXACT ? out_exact : out_number)(out, key, number);
}

void out_vector(struct buffer *out, const char *key, struct vec3 vector, enum precision precision)
{
    out_array(out, key);
    for (int axis = 0; axis < AXIS_COUNT; axis++) write_number(out, NULL, vector.along[axis], precision);
    out_array_end(out);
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

static void write_relations(struct buffer *out, const struct field *field, const struct pairs *pairs)
{
    out_array(out, field->name);
    for (uint32_t i = 0; i < pairs_count(pairs); i++) {
        out_object(out, NULL);
        out_text(out, "from", pairs->items[i].key);
        out_text(out, "to", pairs->items[i].text);
        out_text(out, "stance", field_choice(field, (unsigned)pairs->items[i].number));
        out_object_end(out);
    }
    out_array_end(out);
}

static void write_ids(struct buffer *out, const char *key, struct packed_ids ids)
{
    out_array(out, key);
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1)
        out_text(out, NULL, ids.bytes + at);
    out_array_end(out);
}

static void write_points(struct buffer *out, const char *key, struct packed_ids packed)
{
    out_array(out, key);
    for (struct wire_reader points = wire_reader(packed.bytes, packed.length); points.left > 0;)
        out_vector(out, NULL, wire_get_vector(&points), PRECISION_SHORT);
    out_array_end(out);
}

static void write_value(struct buffer *out, const char *key, const struct field *field, union value value,
                        enum precision precision);

static void write_item(struct buffer *out, const struct item_form *form, const void *item,
                       enum precision precision)
{
    bool is_object = form->spelling == SPELT_AS_OBJECT;
    if (form->spelling != SPELT_AS_VALUE) (is_object ? out_object : out_array)(out, NULL);
    GIVEN_FIELDS_EACH (field, form, item)
        write_value(out, is_object ? field->name : NULL, field, field_get(field, item), precision);
    if (form->spelling != SPELT_AS_VALUE) (is_object ? out_object_end : out_array_end)(out);
}

static void write_list(struct buffer *out, const char *key, const struct item_form *form,
                       const struct item_list *list, enum precision precision)
{
    out_array(out, key);
    for (uint32_t i = 0; i < item_list_count(list); i++)
        write_item(out, form, item_list_at(form, list, i), precision);
    out_array_end(out);
}

static void write_value(struct buffer *out, const char *key, const struct field *field, union value value,
                        enum precision precision)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: write_number(out, key, value.number, precision); break;
    case FIELD_FLAG: out_flag(out, key, value.flag); break;
    case FIELD_CHOICE: out_text(out, key, field_choice(field, value.choice)); break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: out_vector(out, key, value.vector, precision); break;
    case FIELD_NAME: out_text(out, key, value.name); break;
    case FIELD_RATINGS: write_ratings(out, key, value.pairs, precision); break;
    case FIELD_PAIRS: write_pairs(out, key, value.pairs); break;
    case FIELD_RELATIONS: write_relations(out, field, value.pairs); break;
    case FIELD_LIST: write_list(out, key, field->item, value.list, precision); break;
    case FIELD_TIME: out_seconds(out, key, value.ms); break;
    case FIELD_POINTS: write_points(out, key, value.ids); break;
    case FIELD_IDS: write_ids(out, key, value.ids); break;
    }
}

void out_field(struct buffer *out, const struct field *field, union value value, enum precision precision)
{
    write_value(out, field->name, field, value, precision);
}
