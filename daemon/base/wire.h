/* The compact, portable encoding of everything that npcd stores as bytes. Changing it changes the format of
 * the database.
 *
 *   whole    7 bits to the byte, lowest first; the top bit says that another byte follows
 *   number   one byte below 254: that number; 254: a little-endian float; 255: a little-endian double
 *   text     its bytes and a NUL
 *   bytes    a whole for the length, then that many bytes
 */
#pragma once

#include "base/buffer.h"
#include "base/vec3.h"

#include <stdbool.h>

/* For writing a record in one go: reserve the most that it can take, store each value at the end that the
 * last has returned, and hand the buffer the final end. */
#define WIRE_WHOLE_ROOM ((size_t)10)
#define WIRE_NUMBER_ROOM ((size_t)9)
#define WIRE_VECTOR_ROOM (AXIS_COUNT * WIRE_NUMBER_ROOM)

static inline char *wire_store_whole(char *end, uint64_t whole)
{
    for (; whole >= 0x80; whole >>= 7) *end++ = (char)(whole | 0x80);
    *end = (char)whole;
    return end + 1;
}

char *wire_store_number(char *end, double number);
char *wire_store_vector(char *end, struct vec3 vector);

/* Ids are short, and a loop copies them sooner than a call. */
static inline char *wire_store_text(char *end, const char *text)
{
    while ((*end++ = *text++)) continue;
    return end;
}

/* The same, one value at a time. */
static inline void wire_put_whole(struct buffer *buffer, uint64_t whole)
{
    buffer_end_at(buffer, wire_store_whole(buffer_reserve(buffer, WIRE_WHOLE_ROOM), whole));
}

void wire_put_number(struct buffer *buffer, double number);
void wire_put_text(struct buffer *buffer, const char *text);
void wire_put_bytes(struct buffer *buffer, const void *bytes, size_t length);

/* Reads bytes that it does not own. Past a fault it yields zeroes and empty text, so a caller checks `failed`
 * once, at the end. */
struct wire_reader {
    const char *next;
    size_t left;
    bool failed;
};

static inline struct wire_reader wire_reader(const void *bytes, size_t length)
{
    return (struct wire_reader){.next = bytes, .left = length};
}

void wire_fail(struct wire_reader *reader);

uint64_t wire_get_long_whole(struct wire_reader *reader);

static inline uint64_t wire_get_whole(struct wire_reader *reader)
{
    if (reader->left == 0 || *reader->next & 0x80) return wire_get_long_whole(reader);
    reader->left--;
    return (uint64_t)*reader->next++;
}

/* A whole that must be less than `bound`. */
static inline uint32_t wire_get_below(struct wire_reader *reader, uint64_t bound)
{
    uint64_t whole = wire_get_whole(reader);
    if (whole < bound && whole <= UINT32_MAX) return (uint32_t)whole;
    wire_fail(reader);
    return 0;
}

/* The length of a list, which can't have more items than there are bytes left. */
uint32_t wire_get_count(struct wire_reader *reader);
/* A time in milliseconds, which leaves room to add any duration to it. */
#define WIRE_LATEST_MS (INT64_MAX / 2)
int64_t wire_get_time(struct wire_reader *reader);
double wire_get_number(struct wire_reader *reader);
/* A number that a reply can hold: not NaN, nor so large that it might be printed as one out of range. The
 * parts of a vector are read in this way too. */
double wire_get_finite(struct wire_reader *reader);
const char *wire_get_text(struct wire_reader *reader);
struct wire_reader wire_get_bytes(struct wire_reader *reader);

static inline struct vec3 wire_get_vector(struct wire_reader *reader)
{
    double x = wire_get_finite(reader);
    double y = wire_get_finite(reader);
    return vec3(x, y, wire_get_finite(reader));
}
