#include "api/json/malformed.h"

#include "api/json/foreign_body.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define NOT_FINITE "JSON has no nan or infinity, so check the number before sending it"

/* Where parsing stopped. Jansson splits `-nan` or `1.5f` in two, so the word there is found afresh. */
struct spot {
    char word[32];      /* the run without spaces, quotes or punctuation; or else the one mark */
    char before, after; /* the nearest bytes that are not spaces, or 0 */
    bool follows_digit_and_comma;
};

static bool is_among(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_space(char byte)
{
    return is_among(byte, " \t\r\n");
}

static bool is_in_word(char byte)
{
    return !is_space(byte) && !is_among(byte, "{}[],:\"");
}

static bool is_digit(char byte)
{
    return isdigit((unsigned char)byte);
}

/* `end` is just past the last byte that was read, and not 0. */
static struct spot find_spot(const char *bytes, size_t length, size_t end)
{
    struct spot spot = {0};
    size_t start = end - 1;
    if (is_in_word(bytes[start])) {
        while (start > 0 && is_in_word(bytes[start - 1])) start--;
        while (end < length && is_in_word(bytes[end])) end++;
    }
    memcpy(spot.word, bytes + start, end - start < sizeof spot.word ? end - start : sizeof spot.word - 1);
    spot.follows_digit_and_comma = start >= 2 && bytes[start - 1] == ',' && is_digit(bytes[start - 2]);

    while (start > 0 && is_space(bytes[start - 1])) start--;
    while (end < length && is_space(bytes[end])) end++;
    if (start > 0) spot.before = bytes[start - 1];
    if (end < length) spot.after = bytes[end];
    return spot;
}

static bool has_any(const char *word, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(word, *parts)) return true;
    return false;
}

/* As C, Python, JavaScript, .NET and old Windows runtimes print them. */
static bool is_not_finite(const char *word)
{
    static const char *const words[] = {"nan", "nan(ind)", "nan(snan)", "inf", "infinity", "∞", NULL};
    if (is_among(*word, "+-")) word++;
    return text_find_loosely(words, word) >= 0 || text_starts_with(word, "1.#");
}

/* For characters that can't stand outside a string. */
static const char *advise_on_marks(const char *word)
{
    static const char *const comments[] = {"//", "/*", "#", "--", NULL};
    static const char *const curly_quotes[] = {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019", NULL};
    static const char *const dashes[] = {"\u2212", "\u2013", NULL};
    static const char *const unseen[] = {"\u00A0", "\u202F", "\u200B", "\u3000", "\uFEFF", "\x1A", NULL};
    if (*word == '\'') return "JSON takes double quotes, not single ones; in Python, use json.dumps";
    if (*word == '\\')
        return "a backslash stands outside any string; the quotes were escaped once too often, so send them "
               "plain";
    if (has_any(word, comments)) return "JSON has no comments, so take them out";
    if (has_any(word, curly_quotes)) return "these are a word processor's curly quotes; type plain ones (\")";
    if (has_any(word, dashes)) return "this is a typographic minus; type a plain one (-)";
    if (has_any(word, unseen))
        return "an invisible character stands here, such as a no-break space or a second byte-order mark; "
               "delete it";
    if (strchr(word, '(')) return "JSON has no tuples or constructors; write a vector or a list as [x, y, z]";
    if (strchr(word, ';')) return "JSON has no semicolons; part items with commas";
    return NULL;
}

static const char *advise_on_word(const struct spot *spot, const json_error_t *fault)
{
    static const char *const literals[] = {"true", "false", "null", "none", "nil", "undefined", NULL};
    const char *word = spot->word;
    bool wants_key = text_starts_with(fault->text, "string or '}' expected");
    if (!wants_key && is_not_finite(word)) return NOT_FINITE;
    const char *advice = advise_on_marks(word);
    if (advice) return advice;

    if (is_digit(*word) && spot->follows_digit_and_comma && spot->after != ':' &&
        (wants_key || (word[0] == '0' && is_digit(word[1]))))
        return "this looks like a decimal comma; write a point, by formatting numbers in the invariant (C) "
               "locale";
    if (strchr(word, '=') || spot->after == '=')
        return "JSON writes \"key\": value, not key = value; encode the table with a JSON library";
    if (wants_key)
        return "a key needs double quotes; if cmd.exe or PowerShell took them away, put the JSON in a file, "
               "and "
               "send that with --data-binary @FILE";
    if (spot->before && !is_among(spot->before, ":,[")) return NULL; /* no value belongs here */
    if (text_find_loosely(literals, word) >= 0) return "JSON spells these true, false and null";
    if (is_digit(*word) || is_among(*word, "+-."))
        return "write a number as in 12, -0.5 or 1e3: no plus sign, leading zero, bare point, separator or "
               "suffix";
    return text_starts_with(fault->text, "invalid token") ? "a string needs double quotes" : NULL;
}

static const char *advise_on_syntax(const struct spot *spot, const json_error_t *fault)
{
    const char *advice = is_in_word(*spot->word) ? advise_on_word(spot, fault) : NULL;
    if (advice) return advice;
    if (is_among(*spot->word, "]}") && spot->before == ',')
        return "JSON allows no comma after the last item, so take it out";
    if (is_among(*spot->word, ",]}") && is_among(spot->before, ",:[{"))
        return "a value is missing before this; a variable may have been empty";
    if (json_error_code(fault) == json_error_end_of_input_expected)
        return "the body goes on after its value has ended; send one object in each request";
    if (text_starts_with(fault->text, "':' expected")) return "put a colon between a key and its value";
    return "look for a missing comma, quote or bracket before this";
}

static const char *advise(const char *bytes, size_t length, const json_error_t *fault)
{
    switch (json_error_code(fault)) {
    case json_error_invalid_utf8:
        return "the body is not UTF-8, and may be Latin-1 or a Windows code page; encode it as UTF-8";
    case json_error_premature_end_of_input:
        return "the body stops short; close every quote and bracket, quote it whole in a shell, and count "
               "Content-Length in bytes";
    case json_error_duplicate_key: return "give each key once";
    case json_error_stack_overflow:
        return "no body is nested this deep; look for a table that contains itself";
    case json_error_numeric_overflow:
        return text_starts_with(fault->text, "real") ? NOT_FINITE : "if it is an id, send it as a string";
    default: break;
    }
    if (text_starts_with(fault->text, "invalid escape")) return "write a backslash in a string as \\\\";
    if (text_starts_with(fault->text, "invalid Unicode"))
        return "this is half of a surrogate pair; the string was cut in the middle of a character";
    if (text_starts_with(fault->text, "control character") ||
        text_starts_with(fault->text, "unexpected newline"))
        return "close the string with a quote, or write the character as an escape such as \\n";

    size_t end = fault->position > 0 && (size_t)fault->position < length ? (size_t)fault->position : length;
    struct spot spot = find_spot(bytes, length, end);
    return advise_on_syntax(&spot, fault);
}

/* Fails if the body is something else altogether, in which case the parser's own words would only mislead. */
static bool check_format(const char *bytes, size_t length, struct error *error)
{
    const char *compression = foreign_body_compression(bytes, length);
    if (compression)
        return fail(
            error, ERROR_MALFORMED_JSON,
            "line 1, column 1: the body is compressed (%s); send plain JSON, with no Content-Encoding",
            compression);
    const char *advice = foreign_body_advice(bytes, length);
    return !advice || fail(error, ERROR_MALFORMED_JSON, "line 1, column 1: %s", advice);
}

bool malformed_fail(const char *bytes, size_t length, const json_error_t *fault, struct error *error)
{
    if (!check_format(bytes, length, error)) return false;
    enum json_error_code code = json_error_code(fault);
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        return fail(error, ERROR_MALFORMED_JSON,
                    "line %d, column %d: a string has \\u0000 in it; cut the string before its NUL",
                    fault->line, fault->column);
    return fail(error, ERROR_MALFORMED_JSON, "line %d, column %d: %s; %s", fault->line, fault->column,
                fault->text, advise(bytes, length, fault));
}

bool malformed_fail_nul(const char *bytes, size_t length, const char *nul, struct error *error)
{
    if (!check_format(bytes, length, error)) return false;
    size_t line = 1;
    size_t column = 1;
    for (const char *at = bytes; at < nul; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return fail(
        error, ERROR_MALFORMED_JSON,
        "line %zu, column %zu: the body has a NUL byte; send the string without the NUL that ends it, "
        "not its whole buffer",
        line, column);
}
