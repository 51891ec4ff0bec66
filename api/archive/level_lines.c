#include "api/archive/level_lines.h"

#include "api/archive/format.h"
#include "api/json/json_out.h"

#include <jansson.h>
#include <nettle/base64.h>

bool level_lines_write(struct buffer *out, const struct level_entry *entry, size_t *done)
{
    struct wire_reader all = level_bytes(entry->level);
    size_t length = MIN(all.left - *done, LEVEL_BYTES_PER_LINE);
    size_t encoded = BASE64_ENCODE_RAW_LENGTH(length);
    out_object(out, "level");
    out_text(out, "id", entry->id);
    out_raw(out, "data", "\"", 1);
    base64_encode_raw(buffer_reserve(out, encoded), length, (const uint8_t *)all.next + *done);
    out->length += encoded;
    buffer_add_byte(out, '"');
    out_object_end(out);
    *done += length;
    return *done == all.left;
}

bool level_lines_decode(struct decoder *decoder, json_t *json, void *item)
{
    enum { ID, DATA, COUNT };
    static const char *const names[] = {"id", "data", NULL};
    struct level_line *line = item;
    struct member members[COUNT];
    if (!decode_members(decoder, json, &(struct shape){"a level", names, NULL}, members) ||
        !decode_entry_id(decoder, &members[ID], "a level", &line->id))
        return false;
    line->data = json_string_value(members[DATA].value);
    return line->data ||
           fail_on(decoder->error, "data", ERROR_INVALID_VALUE, "a level needs \"data\", a string of base64");
}

bool level_lines_add(struct gathered_level *gathered, const struct level_line *line, struct error *error)
{
    size_t length = strlen(line->data);
    size_t decoded = BASE64_DECODE_LENGTH(length);
    struct base64_decode_ctx base64;
    base64_decode_init(&base64);
    uint8_t *end = (uint8_t *)buffer_reserve(&gathered->bytes, decoded);
    if (!base64_decode_update(&base64, &decoded, end, length, line->data) || !base64_decode_final(&base64))
        return fail_on(error, "data", ERROR_INVALID_VALUE, "the data of the level \"%s\" is not base64",
                       line->id);
    gathered->bytes.length += decoded;
    snprintf(gathered->id, sizeof gathered->id, "%s", line->id);
    return true;
}

bool level_lines_finish(struct gathered_level *gathered, uint64_t memory, struct error *error)
{
    struct error cause;
    gathered->level = level_read(wire_reader(gathered->bytes.bytes, gathered->bytes.length), memory, &cause);
    buffer_free(&gathered->bytes);
    return gathered->level ||
           fail(error, cause.code, "the level \"%s\" can't be read: %.320s%s", gathered->id, cause.detail,
                cause.code == ERROR_LIMIT_EXCEEDED ? " (--max-memory)" : "");
}

void level_lines_free(struct gathered_level *gathered)
{
    buffer_free(&gathered->bytes);
    level_release(gathered->level);
    *gathered = (struct gathered_level){0};
}
