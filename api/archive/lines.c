#include "api/archive/lines.h"

#include "api/json/parse.h"

#include <inttypes.h>
#include <jansson.h>

static bool take_line(struct decoder *decoder, json_t *line, void *item)
{
    const struct line_reader *reader = item;
    return json_is_null(line) || reader->take(decoder, line, reader->taker);
}

/* The parser sees one line at a time and calls each "line 1", so the true number is put in its place. */
static bool fail_on_line(const struct line_reader *reader, struct error *error)
{
    static const char first_line[] = "line 1,";
    struct error cause = *error;
    bool has_column = text_starts_with(cause.detail, first_line);
    snprintf(error->detail, sizeof error->detail, "line %" PRIu64 "%s%.470s", reader->number,
             has_column ? "," : ": ", cause.detail + (has_column ? strlen(first_line) : 0));
    return false;
}

static bool read_line(struct line_reader *reader, struct error *error)
{
    reader->number++;
    arena_free(&reader->arena);
    struct decoder decoder = {&reader->arena, reader->limits, error};
    return parse_json(&decoder, reader->partial.bytes, reader->partial.length, take_line, reader) ||
           fail_on_line(reader, error);
}

bool lines_feed(struct line_reader *reader, const char *bytes, size_t length, struct error *error)
{
    struct buffer *partial = &reader->partial;
    for (const char *end = bytes + length; bytes < end;) {
        const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t piece = (size_t)((line_end ? line_end : end) - bytes);
        if (partial->length + piece > reader->longest)
            return fail(error, ERROR_TOO_LARGE,
                        "line %" PRIu64 " is over %s; each line must be one JSON object", reader->number + 1,
                        text_of_size(reader->longest).text);
        buffer_add(partial, bytes, piece);
        if (!line_end) break;
        if (!read_line(reader, error)) return false;
        partial->length = 0;
        bytes = line_end + 1;
    }
    return true;
}

bool lines_finish(struct line_reader *reader, struct error *error)
{
    if (reader->partial.length == 0 || read_line(reader, error)) return true;
    size_t length = strlen(error->detail);
    if (error->code == ERROR_MALFORMED_JSON && reader->number > 1)
        snprintf(error->detail + length, sizeof error->detail - length,
                 " (the file ends in this line, so it may have been cut short)");
    return false;
}

void lines_free(struct line_reader *reader)
{
    buffer_free(&reader->partial);
    arena_free(&reader->arena);
}
