#include "base/wire.h"

#include "base/little_endian.h"

#include <float.h>

enum { FLOAT_FOLLOWS = 254, DOUBLE_FOLLOWS = 255 };

/* Inline, for the sake of wire_store_vector(). */
inline char *wire_store_number(char *end, double number)
{
    if (number >= 0 && number < FLOAT_FOLLOWS && number == (int)number) {
        *end = (char)(int)number;
        return end + 1;
    }
    if (fabs(number) <= FLT_MAX && (float)number == number) {
        *end = (char)FLOAT_FOLLOWS;
        return little_endian_store_float(end + 1, (float)number);
    }
    *end = (char)DOUBLE_FOLLOWS;
    return little_endian_store_double(end + 1, number);
}

char *wire_store_vector(char *end, struct vec3 vector)
{
    end = wire_store_number(end, vector.x);
    end = wire_store_number(end, vector.y);
    return wire_store_number(end, vector.z);
}

void wire_put_number(struct buffer *buffer, double number)
{
    buffer_end_at(buffer, wire_store_number(buffer_reserve(buffer, WIRE_NUMBER_ROOM), number));
}

void wire_put_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text) + 1);
}

void wire_put_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
    wire_put_whole(buffer, length);
    buffer_add(buffer, bytes, length);
}

void wire_fail(struct wire_reader *reader)
{
    reader->failed = true;
    reader->left = 0;
}

/* Returns the next `length` bytes, or NULL if there are too few. */
static const char *take(struct wire_reader *reader, size_t length)
{
    if (length > reader->left || reader->left == 0) {
        if (length) wire_fail(reader);
        return NULL;
    }
    const char *bytes = reader->next;
    reader->next += length;
    reader->left -= length;
    return bytes;
}

uint64_t wire_get_long_whole(struct wire_reader *reader)
{
    uint64_t whole = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const char *byte = take(reader, 1);
        if (!byte || (shift == 63 && (*byte & 0x7E))) break;
        whole |= (uint64_t)(*byte & 0x7F) << shift;
        if (!(*byte & 0x80)) return whole;
    }
    wire_fail(reader);
    return 0;
}

uint32_t wire_get_count(struct wire_reader *reader)
{
    return wire_get_below(reader, reader->left);
}

int64_t wire_get_time(struct wire_reader *reader)
{
    uint64_t time_ms = wire_get_whole(reader);
    if (time_ms <= WIRE_LATEST_MS) return (int64_t)time_ms;
    wire_fail(reader);
    return 0;
}

double wire_get_number(struct wire_reader *reader)
{
    const char *first = take(reader, 1);
    if (!first) return 0;
    unsigned char form = (unsigned char)*first;
    if (form < FLOAT_FOLLOWS) return form;

    const char *bytes = take(reader, form == FLOAT_FOLLOWS ? sizeof(float) : sizeof(double));
    if (!bytes) return 0;
    return form == FLOAT_FOLLOWS ? little_endian_float(bytes) : little_endian_double(bytes);
}

double wire_get_finite(struct wire_reader *reader)
{
    double number = wire_get_number(reader);
    if (fabs(number) <= DBL_MAX / 2) return number;
    wire_fail(reader);
    return 0;
}

const char *wire_get_text(struct wire_reader *reader)
{
    const char *text = take(reader, (reader->left ? strnlen(reader->next, reader->left) : 0) + 1);
    return text ? text : "";
}

struct wire_reader wire_get_bytes(struct wire_reader *reader)
{
    size_t length = wire_get_count(reader);
    const char *bytes = take(reader, length);
    return (struct wire_reader){.next = bytes, .left = bytes ? length : 0, .failed = reader->failed};
}
