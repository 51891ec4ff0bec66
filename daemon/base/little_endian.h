/* Numbers of a fixed width as little-endian bytes, at any alignment. Each store returns the end of what it
 * has written. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

union float_bits {
    float number;
    uint32_t bits;
};

union double_bits {
    double number;
    uint64_t bits;
};

static inline uint32_t little_endian_word(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static inline float little_endian_float(const void *bytes)
{
    return (union float_bits){.bits = little_endian_word(bytes)}.number;
}

static inline double little_endian_double(const void *bytes)
{
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return (union double_bits){.bits = le64toh(bits)}.number;
}

static inline char *little_endian_store_float(char *end, float number)
{
    uint32_t bits = htole32((union float_bits){number}.bits);
    return mempcpy(end, &bits, sizeof bits);
}

static inline char *little_endian_store_double(char *end, double number)
{
    uint64_t bits = htole64((union double_bits){number}.bits);
    return mempcpy(end, &bits, sizeof bits);
}
