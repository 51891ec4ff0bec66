/* One more mutation for libFuzzer: put an extreme value in the place of a number. Its own mutations seldom
 * do, since a value of another length must go in and leave the bytes around it as they are. */
#include "base/memory.h"

#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

struct extreme {
    const char *bytes;
    size_t length;
};

#define EXTREME(literal)                                                                                     \
    {                                                                                                        \
        literal, sizeof(literal) - 1                                                                         \
    }

/* clang-format off */
static const struct extreme printed[] = {
    EXTREME("0"), EXTREME("-1"), EXTREME("0.05"), EXTREME("-0.0"), EXTREME("1e-320"), EXTREME("1e9"),
    EXTREME("-1e9"), EXTREME("1e308"), EXTREME("1e999"), EXTREME("4294967295"),
    EXTREME("4611686018427387903"), EXTREME("9223372036854775807"), EXTREME("-9223372036854775808"),
};

/* As in base/wire.h. */
static const struct extreme stored[] = {
    EXTREME("\xFE\x00\x00\x80\x7F"),                     /* infinity */
    EXTREME("\xFE\x00\x00\xC0\x7F"),                     /* NaN */
    EXTREME("\xFE\x28\x6B\x6E\xCE"),                     /* -1e9 */
    EXTREME("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xEF\x7F"),     /* the largest double */
    EXTREME("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xEF\xFF"),     /* and its negative */
    EXTREME("\xFF\xFF\xFF\xFF\x0F"),                     /* the wholes 2^32 - 1, */
    EXTREME("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x3F"),     /* 2^62 - 1 */
    EXTREME("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"), /* and 2^64 - 1 */
};
/* clang-format on */

static bool is_numeral(uint8_t byte)
{
    return (byte >= '0' && byte <= '9') || byte == '.' || byte == '-';
}

/* Each returns where a number ends. A printed one is sought from `*start` on. */
static size_t find_printed(const uint8_t *bytes, size_t length, size_t *start)
{
    while (*start < length && !(bytes[*start] >= '0' && bytes[*start] <= '9')) ++*start;
    size_t end = *start;
    while (end < length && is_numeral(bytes[end])) end++;
    while (*start > 0 && *start < end && is_numeral(bytes[*start - 1])) --*start;
    return end;
}

static size_t find_stored(const uint8_t *bytes, size_t length, size_t start)
{
    size_t end = start;
    if (bytes[start] >= 0xFE)
        end += bytes[start] == 0xFE ? sizeof(float) : sizeof(double);
    else
        while (end < length && bytes[end] >= 0x80) end++;
    return end < length ? end + 1 : length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    unsigned pick = seed / 4 % 256;
    if (length == 0 || seed % 4 != 0) return LLVMFuzzerMutate(bytes, length, room);

    /* Stored records nearly always have a NUL, and text has none. */
    bool is_text = !memchr(bytes, '\0', length);
    size_t start = seed / 1024 % length;
    size_t end = is_text ? find_printed(bytes, length, &start) : find_stored(bytes, length, start);
    struct extreme value = is_text ? printed[pick % COUNT_OF(printed)] : stored[pick % COUNT_OF(stored)];
    size_t new_length = length - (end - start) + value.length;
    if (start == end || new_length > room) return LLVMFuzzerMutate(bytes, length, room);

    memmove(bytes + start + value.length, bytes + end, length - end);
    memcpy(bytes + start, value.bytes, value.length);
    return new_length;
}
