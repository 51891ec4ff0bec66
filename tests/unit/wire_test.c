/* The stored encoding: its exact bytes, round trips, and input that is cut short. */
#include "tests/unit/suites.h"

#include "base/wire.h"

#include <float.h>
#include <stdlib.h>

static const uint64_t wholes[] = {0, 127, 128, 16383, 16384, UINT32_MAX, UINT64_C(1) << 63, UINT64_MAX};
static const double numbers[] = {0,   253, 254,          255,     -1,      0.5,
                                 0.1, 1e9, -999999999.5, FLT_MAX, DBL_MAX, DBL_TRUE_MIN};

static void write_sample(struct buffer *buffer)
{
    ROW_EACH (whole, wholes) wire_put_whole(buffer, *whole);
    ROW_EACH (number, numbers) wire_put_number(buffer, *number);
    buffer_end_at(buffer, wire_store_vector(buffer_reserve(buffer, WIRE_VECTOR_ROOM), vec3(1, -2.5, 0.3)));
    wire_put_text(buffer, "");
    wire_put_text(buffer, "guard");
    wire_put_bytes(buffer, NULL, 0);
    wire_put_bytes(buffer, "a\0b", 3);
}

/* Reads on past a difference, as callers do. */
static bool read_sample(struct wire_reader *reader)
{
    bool same = true;
    ROW_EACH (whole, wholes) same &= wire_get_whole(reader) == *whole;
    ROW_EACH (number, numbers) same &= wire_get_number(reader) == *number;
    same &= vec3_equal(wire_get_vector(reader), vec3(1, -2.5, 0.3));
    same &= strcmp(wire_get_text(reader), "") == 0;
    same &= strcmp(wire_get_text(reader), "guard") == 0;
    same &= wire_get_bytes(reader).left == 0;
    struct wire_reader bytes = wire_get_bytes(reader);
    return same && bytes.left == 3 && memcmp(bytes.next, "a\0b", 3) == 0;
}

START_TEST(values_come_back_whole_or_the_reader_fails)
{
    struct buffer buffer = {0};
    write_sample(&buffer);
    for (size_t length = 0; length <= buffer.length; length++) {
        /* A block of the exact size lets AddressSanitizer see any read past the end. */
        char *copy = length ? memcpy(memory_allocate(length), buffer.bytes, length) : NULL;
        struct wire_reader reader = wire_reader(copy, length);
        bool complete = length == buffer.length;
        ck_assert_msg(read_sample(&reader) == complete && reader.failed != complete && reader.left == 0,
                      "at %zu bytes", length);
        free(copy);
    }
    buffer_free(&buffer);
}

START_TEST(the_format_stays_as_it_is)
{
    static const char expected[] = "\xAC\x02"
                                   "\xFD"
                                   "\xFE\x00\x00\x00\x3F"
                                   "\xFF\x9A\x99\x99\x99\x99\x99\xB9\x3F"
                                   "\x01z"
                                   "hi";
    struct buffer buffer = {0};
    wire_put_whole(&buffer, 300);
    wire_put_number(&buffer, 253);
    wire_put_number(&buffer, 0.5);
    wire_put_number(&buffer, 0.1);
    wire_put_bytes(&buffer, "z", 1);
    wire_put_text(&buffer, "hi");
    ck_assert_uint_eq(buffer.length, sizeof expected);
    ck_assert_mem_eq(buffer.bytes, expected, sizeof expected);
    buffer_free(&buffer);
}

START_TEST(wholes_out_of_bounds_fail)
{
    struct wire_reader reader = wire_reader("\x04\x05\x01", 3);
    ck_assert(wire_get_below(&reader, 5) == 4 && !reader.failed);
    ck_assert(wire_get_below(&reader, 5) == 0 && reader.failed);
    ck_assert_uint_eq(wire_get_whole(&reader), 0);

    reader = wire_reader("\x02xy", 3);
    ck_assert(wire_get_count(&reader) == 2 && !reader.failed);
    reader = wire_reader("\x03xy", 3);
    ck_assert(wire_get_count(&reader) == 0 && reader.failed);
    reader = wire_reader("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", 11);
    ck_assert(wire_get_whole(&reader) == 0 && reader.failed);
}

Suite *wire_suite(void)
{
    return SUITE_OF("wire", values_come_back_whole_or_the_reader_fails, the_format_stays_as_it_is,
                    wholes_out_of_bounds_fail);
}
