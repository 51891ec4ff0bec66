#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct phrase phrase_printf(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

size_t text_character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return bytes[0] ? 1 : 0;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) return 0;

    /* The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF. */
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest) return 0;

    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    return length;
}

/* `text` starts with a well-formed character. */
static bool starts_with_control(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

const char *text_id_fault(const char *text)
{
    if (!*text) return "is empty";
    const char *next = text;
    while (*next >= ' ' && *next <= '~') next++;
    while (*next) {
        size_t length = text_character_length(next);
        if (length == 0) return "is not UTF-8";
        if (starts_with_control(next)) return "has a control character";
        next += length;
    }
    return next - text > ID_MAX_BYTES ? "is longer than 128 bytes" : NULL;
}

bool text_is_name(const char *text)
{
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.");
    return length >= 1 && length <= NAME_MAX_BYTES && text[length] == '\0' && text[0] != '.';
}

void text_make_printable(char *text)
{
    while (*text) {
        size_t length = text_character_length(text);
        if (length == 0 || starts_with_control(text))
            *text++ = '?';
        else
            text += length;
    }
}

/* Steps past the next character that counts in a loose comparison, and returns it in lower case. */
static int next_loosely(const char **text)
{
    while (**text == '_') ++*text;
    int character = (unsigned char)**text;
    if (character) ++*text;
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_equal_loosely(const char *a, const char *b)
{
    for (;;) {
        int character = next_loosely(&a);
        if (character != next_loosely(&b)) return false;
        if (!character) return true;
    }
}

int text_find_loosely(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++)
        if (text_equal_loosely(words[i], text)) return i;
    return -1;
}

enum { LONGEST_COMPARED = 40 };

static size_t fold(const char *text, int folded[LONGEST_COMPARED])
{
    size_t length = 0;
    while (length < LONGEST_COMPARED && (folded[length] = next_loosely(&text))) length++;
    return length;
}

size_t text_distance(const char *a, const char *b)
{
    int x[LONGEST_COMPARED];
    int y[LONGEST_COMPARED];
    size_t x_length = fold(a, x);
    size_t y_length = fold(b, y);

    /* edits[i][j] is the distance between the first i characters of x and the first j of y. */
    size_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= x_length; i++) {
        for (size_t j = 0; j <= y_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            size_t best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = MIN(best, edits[i - 1][j - 1] + (x[i - 1] != y[j - 1]));
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[x_length][y_length];
}

struct phrase text_list_choices(const char *const *words)
{
    struct phrase list = {""};
    for (size_t i = 0; words[i]; i++)
        list = phrase_printf("%s%s%s", list.text, i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    return list;
}

/* Returns what follows the number, or NULL. strtoull() alone would also take spaces and a sign. */
static const char *read_whole(const char *text, uint64_t *whole)
{
    char *rest;
    errno = 0;
    *whole = strtoull(text, &rest, 10);
    return isdigit((unsigned char)*text) && errno != ERANGE ? rest : NULL;
}

bool text_to_whole(const char *text, uint64_t *whole)
{
    const char *rest = read_whole(text, whole);
    return rest && !*rest;
}

static const char size_units[] = "KMGT";

bool text_to_size(const char *text, uint64_t *bytes)
{
    const char *rest = read_whole(text, bytes);
    if (!rest) return false;
    rest += *rest == ' ';
    if (!*rest) return true;

    const char *unit = strchr(size_units, toupper((unsigned char)*rest++));
    if (!unit || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)) return false;
    return !__builtin_mul_overflow(*bytes, UINT64_C(1024) << 10 * (unit - size_units), bytes);
}

struct phrase text_of_size(uint64_t bytes)
{
    struct phrase size = phrase_printf("%" PRIu64 " bytes", bytes);
    double amount = (double)bytes;
    for (const char *unit = size_units; *unit && (amount /= 1024) >= 1; unit++)
        size = phrase_printf("%.6g %ciB", amount, *unit);
    return size;
}

int text_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool texts_admit(struct texts filter, const char *text)
{
    return filter.count == 0 || bsearch(&text, filter.items, filter.count, sizeof text, text_compare);
}
