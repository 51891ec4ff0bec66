#include "api/json/parse.h"

#include "nav/json_arena.h"

#include <jansson.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct parsing {
    struct decoder *decoder;
    const char *bytes;
    size_t length;
    item_decoder *decode;
    void *item;

    struct json_arena values;
    bool succeeded;
};

void parse_init(void)
{
    json_arena_init();
}

static bool is_blank(const struct parsing *parsing)
{
    for (size_t i = 0; i < parsing->length; i++)
        if (!strchr(" \t\r\n", parsing->bytes[i])) return false;
    return true;
}

static bool fail_syntax(const json_error_t *fault, struct error *error)
{
    /* For this one fault, jansson's message names a flag of its own, which is no help to a client. */
    bool is_nul = json_error_code(fault) == json_error_null_character;
    error_set(error, ERROR_MALFORMED_JSON, "line %d, column %d: %s", fault->line, fault->column,
              is_nul ? "a string may not contain \\u0000" : fault->text);
    text_make_printable(error->detail); /* jansson quotes the bytes that it stopped at */
    return false;
}

/* Columns count characters, as jansson's do. */
static bool fail_nul(const char *bytes, const char *nul, struct error *error)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *at = bytes; at < nul; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return fail(error, ERROR_MALFORMED_JSON, "line %zu, column %zu: JSON in UTF-8 may not contain a NUL byte",
                line, column);
}

static void parse_and_decode(void *context)
{
    struct parsing *parsing = context;
    json_error_t fault = {0};
    json_t *value = is_blank(parsing) ? json_null()
                                      : json_arena_load(&parsing->values, parsing->bytes, parsing->length,
                                                        JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    parsing->succeeded = value ? parsing->decode(parsing->decoder, value, parsing->item)
                               : fail_syntax(&fault, parsing->decoder->error);
}

bool parse_json(struct decoder *decoder, const char *bytes, size_t length, item_decoder *decode, void *item)
{
    struct error *error = decoder->error;
    struct parsing parsing = {decoder, bytes, length, decode, .item = item, .values.limit = MAX_PARSED_BYTES};
    if (length >= strlen(BYTE_ORDER_MARK) && memcmp(bytes, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        parsing.bytes += strlen(BYTE_ORDER_MARK);
        parsing.length -= strlen(BYTE_ORDER_MARK);
    }

    /* Jansson would pass over a NUL that follows a number or a word. */
    const char *nul = parsing.length > 0 ? memchr(parsing.bytes, '\0', parsing.length) : NULL;
    if (nul) return fail_nul(parsing.bytes, nul, error);

    bool completed = memory_attempt(parse_and_decode, &parsing);
    arena_free(&parsing.values.arena);

    if (completed) return parsing.succeeded;
    if (!parsing.values.is_full) return fail_out_of_memory(error);
    return fail(error, ERROR_TOO_LARGE,
                "parsing the body would take over 128 MiB; split it into several requests");
}
